#include "codelets/common/launch.cuh"
#include "codelets/polar/plane_sweep.hpp"

namespace vlasta::inline codelets {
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

/// What the threads would otherwise each divide for.
struct GatherShape {
  Interpolation scheme;
  PolarGrid grid;
  int ghosts;
  int rows;
  int planes;
  int column_step;
  int pitch;
  std::int64_t group_step;
  std::int64_t layer_step;
  int rows_ahead;  ///< Those that the GPU has under way at once.
};

/// A thread keeps the weights of one node, and takes two lanes of each group of a layer. The four
/// threads of a node read whole sectors, wherever its foot lies, and the patch of a block's feet
/// stays in L1.
template <int Taps, int Lanes>
__global__ void __launch_bounds__(warp* patch_rows, Taps <= 4 ? 4 : 2)
    gather_planes(const __grid_constant__ GatherShape shape,
                  const __grid_constant__ LineBlocks columns, PlaneFeet feet,
                  const __grid_constant__ Strip f) {
  constexpr int threads_a_node = divide_up(Lanes, 2);
  const int ring = static_cast<int>((blockIdx.x * warp + threadIdx.x) / threads_a_node);
  const int lane = 2 * static_cast<int>(threadIdx.x % threads_a_node);
  const int row = static_cast<int>(blockIdx.y * patch_rows + threadIdx.y);
  if (ring >= shape.grid.radii || row >= shape.rows) return;
  const int layer = static_cast<int>(blockIdx.z);
  const int item = (layer * shape.rows + row) * shape.grid.radii + ring;
  if (const int coming = row + shape.rows_ahead; coming < shape.rows) {
    // What a later block will first wait for. Most feet lie near their nodes.
    const double* near = columns.of[0] + layer * shape.layer_step +
                         std::int64_t{coming} * shape.pitch + ring * Lanes;
    if (threadIdx.x % warp == 0)
      prefetch_to_l2(feet.rings + item + shape.rows_ahead * shape.grid.radii);
    if (threadIdx.x % warp == 1)
      prefetch_to_l2(feet.angles + item + shape.rows_ahead * shape.grid.radii);
    prefetch_to_l2(near + lane % 4 * 2 +
                   (lane >= 4 && shape.planes > Lanes ? shape.group_step : 0));
  }
  const auto stencil = PlaneStencil<Taps>::at(shape.scheme, shape.grid, shape.ghosts,
                                              feet.rings[item], feet.angles[item]);
  const auto target = [&](int plane) {
    return (f.tiles == 1 ? f.values[0] + plane * f.point_step : f.at(plane)) + item;
  };
  const int column = stencil.radial.offset;
  if (column < 0) {
    for (int plane = lane / 2; plane < shape.planes; plane += threads_a_node)
      *target(plane) = feet.outside[2 * plane - 1 - column];
    return;
  }
  const int source = column < shape.column_step ? 0 : column / shape.column_step;
  const double* first = columns.of[source] + layer * shape.layer_step +
                        std::int64_t{stencil.poloidal.offset} * shape.pitch +
                        ((column - source * shape.column_step) * Lanes + lane);
  for (int plane = lane; plane < shape.planes; plane += Lanes, first += shape.group_step) {
    if constexpr (Lanes == 1) {
      *target(plane) = stencil.apply(
          [&](int down, int across) { return __ldg(first + down * shape.pitch + across); });
    } else {
      if (plane + Lanes < shape.planes)
        prefetch_to_l2(first + shape.group_step + shape.pitch + Lanes);
      const TwoPlanes values = stencil.apply([&](int down, int across) {
        const double2 pair = __ldg(reinterpret_cast<const double2*>(first + down * shape.pitch) +
                                   across * Lanes / 2);
        return TwoPlanes{pair.x, pair.y};
      });
      store_to_global(target(plane), values.first);
      if (plane + 1 < shape.planes) store_to_global(target(plane + 1), values.second);
    }
  }
}

}  // namespace

void interpolate_planes(Cuda& device, const PlaneSweep& sweep, int block, const LineBlocks& columns,
                        const PlaneFeet& feet, const Strip& f) {
  const PlaneSweep::Layout layout = sweep.column_layout();
  GatherShape shape{sweep.scheme,
                    sweep.grid,
                    sweep.ghosts,
                    sweep.rows(block).size(),
                    sweep.planes,
                    sweep.column_step(),
                    layout.pitch,
                    layout.group_step,
                    layout.at(sweep.groups_a_layer(), 0),
                    sweep.grid.angles};
  const dim3 blocks(divide_up(sweep.grid.radii * divide_up(sweep.lanes, 2), warp),
                    divide_up(shape.rows, patch_rows), sweep.layers);
  with_taps(sweep.scheme, [&]<int Taps>() {
    const auto kernel =
        sweep.lanes == 1 ? gather_planes<Taps, 1> : gather_planes<Taps, plane_lanes>;
    if (sweep.blocks == 1)
      shape.rows_ahead =
          patch_rows * divide_up<int>(resident_blocks(kernel, warp * patch_rows, 0), blocks.x);
    kernel<<<blocks, dim3(warp, patch_rows), 0, device.stream>>>(shape, columns, feet, f);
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

}  // namespace vlasta::inline codelets
