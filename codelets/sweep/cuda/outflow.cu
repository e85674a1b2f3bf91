#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/passes.cuh"
#include "codelets/sweep/cuda/predicated.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 256;

/// The share of a node's value that a stencil puts beyond the ends that spill.
template <int Taps>
__device__ double lost_share(const SweptAxis& axis, const Stencil<Taps>& stencil, int node) {
  if (node >= stencil.offset + Taps - 1 && node < axis.points + stencil.offset) return 0;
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

/// A block takes a warp's worth of items, and the warps of `parts` blocks share the lines. Each
/// part has its own array.
template <int Taps, bool OneTile, class Real>
__global__ void __launch_bounds__(threads, 4)
    sum_edges(const __grid_constant__ Sweep sweep, const Rows<Real> f, int parts, double* outflow) {
  const SweptAxis& vx = sweep.axes[0];
  const SweptAxis& vy = sweep.axes[1];
  const int part = static_cast<int>(blockIdx.x) % parts;
  const int item = static_cast<int>(blockIdx.x / parts * warp + threadIdx.x % warp);
  // Small grids wait on each load in turn, so the warps split the two axes between them.
  constexpr int teams = 2;
  const int team = static_cast<int>(threadIdx.x) / warp % teams;
  const int first = static_cast<int>(threadIdx.x) / warp / teams * parts + part;
  const int warps = threads / warp / teams * parts;
  double lost = 0;
  if (item < f.batch) {
    const auto along_x = vx.stencil<Taps>(sweep.scheme, sweep.displacement.cells(0, item));
    const auto along_y = vy.stencil<Taps>(sweep.scheme, sweep.displacement.cells(1, item));
    const Range rows = sweep.dimensions == 2 ? vy.kept : Range{0, sweep.lines(0)};
    const auto sum_column = [&](int column) {
      const std::int64_t offset = column * f.point_step + item;
      double sum = 0;
#pragma unroll 8
      for (int row = rows.begin + first; row < rows.end; row += warps)
        sum += __ldg(f.template at<OneTile>(row) + offset);
      lost += lost_share(vx, along_x, column) * sum;
    };
    // Only what stayed within vx can leave along vy.
    const auto sum_row = [&](int edge) {
      double sum = 0;
      // The warps share the columns of all planes, and load a burst before they weigh it.
      constexpr int burst = 8;
      const int row_step = warps / vx.points * vy.points;
      const int column_step = warps % vx.points;
      for (int row = edge + first / vx.points * vy.points, column = first % vx.points;
           row < sweep.lines(0);) {
        Real values[burst];
        int columns[burst];
        VLASTA_UNROLL
        for (int next = 0; next < burst; ++next) {
          const bool exists = row < sweep.lines(0);
          columns[next] = column;
          values[next] = load_if(
              exists, f.template at<OneTile>(exists ? row : 0) + item + column * f.point_step);
          column += column_step;
          row += row_step + (column >= vx.points ? vy.points : 0);
          if (column >= vx.points) column -= vx.points;
        }
        VLASTA_UNROLL
        for (int next = 0; next < burst; ++next)
          sum += (1 - lost_share(vx, along_x, columns[next])) * values[next];
      }
      lost += lost_share(vy, along_y, edge) * sum;
    };
    team == 0 ? for_edge_nodes(vx, along_x, sum_column) : for_edge_nodes(vy, along_y, sum_row);
  }
  lost = sum_over_warps<threads>(lost);
  if (item < f.batch && threadIdx.x < warp) outflow[part * f.batch + item] = lost;
}

}  // namespace

/// Enough to fill the GPU where items are few, and to keep each short where lines are many.
int outflow_parts(const Sweep& sweep, int batch) {
  const int lines = sweep.dimensions > 1 ? sweep.lines(0) + sweep.lines(1) : 0;
  return std::max({1, std::min(8192 / round_up(batch, warp), lines / 64), lines / 256});
}

template <class Real>
void sum_outflow_of_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* outflow) {
  const int parts = outflow_parts(sweep, f.batch);
  double* lost = parts > 1 ? Scratch(device.scratch).take(1UL * parts * f.batch) : outflow;
  with_taps(sweep.scheme, [&]<int Taps>() {
    const auto kernel =
        f.is_one_tile() ? sum_edges<Taps, true, Real> : sum_edges<Taps, false, Real>;
    kernel<<<parts * divide_up(f.batch, warp), threads, 0, device.stream>>>(sweep, f, parts, lost);
  });
  if (parts > 1) sum_columns(device, lost, parts, f.batch, outflow, false);
}

template void sum_outflow_of_planes(Cuda&, const Sweep&, const Rows<double>&, double*);
template void sum_outflow_of_planes(Cuda&, const Sweep&, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
