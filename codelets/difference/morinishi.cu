#include <cstdlib>

#include "codelets/common/launch.cuh"
#include "codelets/difference/morinishi.hpp"

namespace vlasta {
namespace {

/// A block is a brick in r, theta and z, so that most neighbours are in L1.
template <int Rows, int Layers, int Resident, int Burst, int Index>
__global__ void __launch_bounds__(warp* Rows* Layers, Resident)
    march_bricks(const __grid_constant__ DifferenceStage stage, int bricks_in_z) {
  const int ring = static_cast<int>(blockIdx.x / bricks_in_z * warp + threadIdx.x);
  const int row = static_cast<int>(blockIdx.y * Rows + threadIdx.y);
  const int layer = static_cast<int>(blockIdx.x % bricks_in_z * Layers + threadIdx.z);
  if (ring >= stage.grid.radii || row >= stage.grid.angles || layer >= stage.layers) return;
  constexpr int lead = 4 + 2 * Burst;
  stage.march<double, Index, Burst>(layer, row, ring,
                                    [&](int plane, const double* own, const double*) {
                                      if (plane + lead < stage.planes)
                                        prefetch_to_l2(own + lead * stage.plane_step);
                                    });
}

template <int Rows, int Layers, int Resident, int Burst>
void launch(Cuda& device, const DifferenceStage& stage) {
  const int bricks_in_z = divide_up(stage.layers, Layers);
  const dim3 blocks(bricks_in_z * divide_up(stage.grid.radii, warp),
                    divide_up(stage.grid.angles, Rows));
  stage.with_index([&]<int Index>() {
    march_bricks<Rows, Layers, Resident, Burst, Index>
        <<<blocks, dim3(warp, Rows, Layers), 0, device.stream>>>(stage, bricks_in_z);
  });
}

}  // namespace

void apply_differences(Cuda& device, std::span<const DifferenceStage> tiles) {
  const int trial = getenv("TRIAL") ? atoi(getenv("TRIAL")) : 0;
  for (const DifferenceStage& tile : tiles) {
    if (trial == 0) launch<4, 4, 1, 2>(device, tile);
    if (trial == 1) launch<4, 4, 1, 4>(device, tile);
    if (trial == 2) launch<4, 2, 2, 3>(device, tile);
    if (trial == 3) launch<8, 4, 1, 1>(device, tile);
  }
}

}  // namespace vlasta
