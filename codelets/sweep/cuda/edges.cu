#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta {
namespace {

constexpr int threads = 256;

/// The share of a node's value that a stencil puts beyond the ends that spill.
template <int Taps>
__device__ double lost_share(const SweptAxis& axis, const Stencil<Taps>& stencil, int node) {
  return stencil.apply([&](int tap) {
    const int target = node - stencil.offset - tap;
    return (axis.spills_low && target < 0) || (axis.spills_high && target >= axis.points) ? 1.0
                                                                                          : 0.0;
  });
}

/// Calls `visit(node)` for the nodes that lose something, from each end inwards, so that the lanes
/// of a warp read the same lines.
template <int Taps, class Visit>
__device__ void for_edge_nodes(const SweptAxis& axis, const Stencil<Taps>& stencil,
                               const Visit& visit) {
  const int low = axis.spills_low ? std::clamp(stencil.offset + Taps - 1, 0, axis.points) : 0;
  const int high = axis.spills_high ? std::clamp(-stencil.offset, 0, axis.points - low) : 0;
  for (int end = 0; end < 2; ++end) {
    for (int depth = 0; depth < (end == 0 ? low : high); ++depth)
      visit(end == 0 ? depth : axis.points - 1 - depth);
  }
}

/// A warp's lanes are neighbouring items, and the warps share the lines.
template <int Taps, bool OneTile>
__global__ void __launch_bounds__(threads, 2)
    sum_edges(const __grid_constant__ Sweep sweep, const Rows f, double* outflow) {
  constexpr int warps = threads / warp;
  const SweptAxis& vx = sweep.axes[0];
  const SweptAxis& vy = sweep.axes[1];
  const int first = static_cast<int>(threadIdx.x) / warp;
  const int item = static_cast<int>(blockIdx.x * warp + threadIdx.x % warp);
  double lost = 0;
  if (item < f.batch) {
    const auto along_x = vx.stencil<Taps>(sweep.scheme, sweep.displacement.cells(0, item));
    const auto along_y = vy.stencil<Taps>(sweep.scheme, sweep.displacement.cells(1, item));
    const Range rows = sweep.dimensions == 2 ? vy.kept : Range{0, sweep.lines(0)};
    for_edge_nodes(vx, along_x, [&](int column) {
      const std::int64_t offset = column * f.point_step + item;
      double sum = 0;
#pragma unroll 8
      for (int row = rows.begin + first; row < rows.end; row += warps)
        sum += __ldg(f.at<OneTile>(row) + offset);
      lost += lost_share(vx, along_x, column) * sum;
    });
    // Only what stayed within vx can leave along vy.
    for_edge_nodes(vy, along_y, [&](int edge) {
      double sum = 0;
      for (int row = edge; row < sweep.lines(0); row += vy.points) {
        const double* values = f.at<OneTile>(row) + item;
#pragma unroll 8
        for (int column = first; column < vx.points; column += warps)
          sum += __ldg(values + column * f.point_step);
        for_edge_nodes(vx, along_x, [&](int column) {
          if (column % warps == first)
            sum -= lost_share(vx, along_x, column) * __ldg(values + column * f.point_step);
        });
      }
      lost += lost_share(vy, along_y, edge) * sum;
    });
  }
  lost = sum_over_warps(lost);
  if (item < f.batch && first == 0) outflow[item] = lost;
}

}  // namespace

void sum_plane_outflow(Cuda& device, const Sweep& sweep, const Rows& f, double* outflow) {
  with_taps(sweep.scheme, [&]<int Taps>() {
    const auto kernel = f.is_one_tile() ? sum_edges<Taps, true> : sum_edges<Taps, false>;
    kernel<<<divide_up(f.batch, warp), threads, 0, device.stream>>>(sweep, f, outflow);
  });
}

}  // namespace vlasta
