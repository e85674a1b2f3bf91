#include <cstdlib>

#include "codelets/common/launch.cuh"
#include "codelets/difference/morinishi.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int brick_rows = 4;
constexpr int brick_layers = 4;
constexpr int burst = 2;

/// A block is a brick in r, theta and z, so that most neighbours are in L1.
template <int Index>
__global__ void __launch_bounds__(warp* brick_rows* brick_layers, 1)
    march_bricks(const __grid_constant__ DifferenceStage stage, int bricks_in_z) {
  const int ring = static_cast<int>(blockIdx.x / bricks_in_z * warp + threadIdx.x);
  const int row = static_cast<int>(blockIdx.y * brick_rows + threadIdx.y);
  const int layer = static_cast<int>(blockIdx.x % bricks_in_z * brick_layers + threadIdx.z);
  if (ring >= stage.grid.radii || row >= stage.grid.angles || layer >= stage.layers) return;
  constexpr int lead = 4 + 2 * burst;
  stage.march<double, Index, burst>(layer, row, ring,
                                    [&](int plane, const double* own, const double*) {
                                      if (plane + lead < stage.planes)
                                        prefetch_to_l2(own + lead * stage.plane_step);
                                    });
}

void launch(Cuda& device, const DifferenceStage& stage) {
  const int bricks_in_z = divide_up(stage.layers, brick_layers);
  const dim3 blocks(bricks_in_z * divide_up(stage.grid.radii, warp),
                    divide_up(stage.grid.angles, brick_rows));
  stage.with_index([&]<int Index>() {
    march_bricks<Index>
        <<<blocks, dim3(warp, brick_rows, brick_layers), 0, device.stream>>>(stage, bricks_in_z);
  });
}

}  // namespace

void apply_differences(Cuda& device, std::span<const DifferenceStage> tiles) {
  for (const DifferenceStage& tile : tiles) launch(device, tile);
}

}  // namespace vlasta::inline codelets
