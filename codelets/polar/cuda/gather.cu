#include "codelets/common/launch.cuh"
#include "codelets/polar/plane_sweep.hpp"

namespace vlasta {
namespace {

constexpr int patch_rows = 8;

struct TwoPlanes {
  double first;
  double second;

  __device__ friend TwoPlanes operator+(TwoPlanes left, TwoPlanes right) {
    return {left.first + right.first, left.second + right.second};
  }
  __device__ friend TwoPlanes operator*(double weight, TwoPlanes values) {
    return {weight * values.first, weight * values.second};
  }
};

/// A thread keeps the weights of one node, and takes two lanes of each group of a layer. The four
/// threads of a node read whole sectors, wherever its foot lies, and the patch of a block's feet
/// stays in L1.
template <int Taps, int Lanes>
__global__ void __launch_bounds__(warp* patch_rows, Taps <= 4 ? 4 : 2)
    gather_planes(const __grid_constant__ PlaneSweep sweep, int block,
                  const __grid_constant__ LineBlocks columns, PlaneFeet feet,
                  const __grid_constant__ Strip f) {
  constexpr int threads_a_node = divide_up(Lanes, 2);
  const int ring = static_cast<int>(blockIdx.x * warp + threadIdx.x) / threads_a_node;
  const int lane = 2 * (static_cast<int>(threadIdx.x) % threads_a_node);
  const int row = static_cast<int>(blockIdx.y * patch_rows + threadIdx.y);
  if (ring >= sweep.grid.radii || row >= sweep.rows(block).size()) return;
  const int first_group = static_cast<int>(blockIdx.z) * sweep.groups_a_layer();
  const std::int64_t item = sweep.first_item(first_group, block, row) + ring;
  const auto stencil = PlaneStencil<Taps>::at(sweep.scheme, sweep.grid, sweep.ghosts,
                                              feet.rings[item], feet.angles[item]);
  const int column = stencil.radial.offset;
  if (column < 0) {
    for (int plane = lane / 2; plane < sweep.planes; plane += threads_a_node)
      f.at(plane)[item] = feet.outside[2 * plane - 1 - column];
    return;
  }
  const PlaneSweep::Layout layout = sweep.column_layout();
  const int source = sweep.blocks == 1 ? 0 : column / sweep.column_step();
  const double* first = columns.of[source] + layout.at(first_group, stencil.poloidal.offset) +
                        (column - source * sweep.column_step()) * Lanes + lane;
  for (int plane = lane; plane < sweep.planes; plane += Lanes, first += layout.group_step) {
    if constexpr (Lanes == 1) {
      f.at(plane)[item] = stencil.apply(
          [&](int down, int across) { return __ldg(first + down * layout.pitch + across); });
    } else {
      const TwoPlanes values = stencil.apply([&](int down, int across) {
        const double2 pair =
            __ldg(reinterpret_cast<const double2*>(first + down * layout.pitch + across * Lanes));
        return TwoPlanes{pair.x, pair.y};
      });
      if (plane + Lanes < sweep.planes)
        prefetch_to_l2(first + layout.group_step + layout.pitch + Lanes);
      store_to_global(f.at(plane) + item, values.first);
      if (plane + 1 < sweep.planes) store_to_global(f.at(plane + 1) + item, values.second);
    }
  }
}

}  // namespace

void interpolate_planes(Cuda& device, const PlaneSweep& sweep, int block, const LineBlocks& columns,
                        const PlaneFeet& feet, const Strip& f) {
  with_taps(sweep.scheme, [&]<int Taps>() {
    const dim3 blocks(divide_up(sweep.grid.radii * divide_up(sweep.lanes, 2), warp),
                      divide_up(sweep.rows(block).size(), patch_rows), sweep.layers);
    const auto kernel =
        sweep.lanes == 1 ? gather_planes<Taps, 1> : gather_planes<Taps, plane_lanes>;
    kernel<<<blocks, dim3(warp, patch_rows), 0, device.stream>>>(sweep, block, columns, feet, f);
  });
}

void sweep_planes(Cuda& device, const PlaneSweep& sweep, const PlaneFeet& feet, const Strip& f) {
  double* coefficients = device.scratch.data();
  const LineBlocks whole{{coefficients}};
  PlaneSweep some = sweep;
  for (int layer = 0; layer < sweep.layers; layer += some.layers) {
    some.layers = std::min(cuda_layers_at_once(sweep), sweep.layers - layer);
    const std::int64_t skipped = layer * sweep.grid.plane();
    Strip rest = f;
    for (int tile = 0; tile < f.tiles; ++tile) rest.values[tile] += skipped;
    prepare_rows(device, some, 0, rest, rest, coefficients);
    prepare_columns(device, some, 0, whole, coefficients);
    interpolate_planes(device, some, 0, whole,
                       {feet.rings + skipped, feet.angles + skipped, feet.outside}, rest);
  }
}

}  // namespace vlasta
