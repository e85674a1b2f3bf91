#include <cstdlib>

#include "codelets/common/launch.cuh"
#include "codelets/difference/morinishi.hpp"

namespace vlasta {
namespace {

/// A block is a brick in r, theta and z, so that most neighbours are in L1.
template <int Rows, int Layers, int Resident>
__global__ void __launch_bounds__(warp* Rows* Layers, Resident)
    march_bricks(const __grid_constant__ DifferenceStage stage, int bricks_in_z) {
  const int ring = static_cast<int>(blockIdx.x / bricks_in_z * warp + threadIdx.x);
  const int row = static_cast<int>(blockIdx.y * Rows + threadIdx.y);
  const int layer = static_cast<int>(blockIdx.x % bricks_in_z * Layers + threadIdx.z);
  if (ring >= stage.grid.radii || row >= stage.grid.angles || layer >= stage.layers) return;
  constexpr int lead = 6;
  stage.march<double, true>(layer, row, ring, [&](int plane, const double* own, const double*) {
    if (plane + lead < stage.planes) prefetch_to_l2(own + lead * stage.plane_step);
  });
}

template <int Rows, int Layers, int Resident>
void launch(Cuda& device, const DifferenceStage& stage) {
  const int bricks_in_z = divide_up(stage.layers, Layers);
  const dim3 blocks(bricks_in_z * divide_up(stage.grid.radii, warp),
                    divide_up(stage.grid.angles, Rows));
  march_bricks<Rows, Layers, Resident>
      <<<blocks, dim3(warp, Rows, Layers), 0, device.stream>>>(stage, bricks_in_z);
}

}  // namespace

void apply_differences(Cuda& device, const DifferenceStage& stage) {
  const char* trial = std::getenv("TRIAL");
  switch (trial ? std::atoi(trial) : 0) {
    case 1:
      return launch<8, 4, 1>(device, stage);
    case 2:
      return launch<4, 4, 1>(device, stage);
    case 3:
      return launch<6, 4, 1>(device, stage);
    default:
      return launch<4, 2, 3>(device, stage);
  }
}

}  // namespace vlasta
