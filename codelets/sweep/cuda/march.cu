#include <climits>

#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta {
namespace {

constexpr int threads = 128;

/// The nodes that a thread has in registers as it marches.
template <int Taps, int Bands, class Real>
struct Window {
  /// A coefficient is known once the values are, this far beyond it.
  static constexpr int lag = spline_reach(Bands) / values_a_double<Real>;
  static constexpr int held = lag + Taps - 1;
  static constexpr int fresh = Bands == 1 || std::is_same_v<Real, float> ? 32 : 16;

  Real values[held + fresh] = {};
  SplineRecurrence<std::max(Bands, 1), Real> elimination;

  /// Moves on by `fresh` nodes, whose values `next()` gives in turn.
  template <class Next>
  __device__ void advance(const SplineRowOf<Real>& row, const Next& next) {
    VLASTA_UNROLL
    for (int node = 0; node < held; ++node) values[node] = values[node + fresh];
    VLASTA_UNROLL
    for (int node = held; node < held + fresh; ++node) values[node] = next();
    VLASTA_UNROLL
    for (int node = held; Bands > 0 && node < held + fresh; ++node)
      values[node] = elimination.forwards(values[node], row);
  }

  /// Calls `take(node, value)` for the stencils that start at the first `fresh` nodes.
  template <class Take>
  __device__ void interpolate(const SplineRowOf<Real>& row, const Stencil<Taps, Real>& stencil,
                              const Take& take) const {
    SplineRecurrence<std::max(Bands, 1), Real> substitution;
    Real coefficients[held + fresh];
    VLASTA_UNROLL
    for (int node = held + fresh - 1; node >= 0; --node) {
      coefficients[node] = Bands > 0 ? substitution.backwards(values[node], row) : values[node];
      if (node < fresh)
        take(node, stencil.apply([&](int tap) { return coefficients[node + tap]; }));
    }
  }
};

struct MarchGrid {
  int axis = 0;
  int items = 0;  ///< With those that only pad a row of a tile.
  int marches = 0;
  int row_step = 0;
  std::int64_t value_step = 0;
};

/// The nodes of one line of a strip.
template <class Real>
struct StridedLine {
  Real* const* rows;
  std::int64_t offset;
  Real* first;
  std::int64_t step;

  __device__ StridedLine(const Rows<Real>& f, const MarchGrid& grid, int first_point, int item)
      : rows(f.is_one_tile() || grid.row_step == 0 ? nullptr : f.table + first_point / f.length),
        offset(first_point % f.length * f.point_step + item * f.item_step),
        first(f.at(first_point / f.length) + offset),
        step(rows != nullptr ? grid.row_step
                             : grid.row_step * (f.length * f.point_step) + grid.value_step) {}

  __device__ Real* at(int node) const {
    return rows != nullptr ? rows[node * step] + offset : first + node * step;
  }
};

/// A thread takes part of one line, as if that had no ends: beyond an open one it goes on with
/// zeros.
template <int Taps, int Bands, class Real>
__global__ void __launch_bounds__(threads, 3)
    march(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> from,
          const __grid_constant__ Rows<Real> to, const MarchGrid grid, double* lost) {
  using Nodes = Window<Taps, Bands, Real>;
  const SweptAxis& axis = sweep.axes[grid.axis];
  const int lines = sweep.lines(grid.axis);
  const std::int64_t thread = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  const bool lines_adjoin = from.point_step == 1;
  const auto item = static_cast<int>((lines_adjoin ? thread / lines : thread) % grid.items);
  const auto line = static_cast<int>((lines_adjoin ? thread : thread / grid.items) % lines);
  const auto part = static_cast<int>(thread / lines / grid.items);

  const auto stencil = axis.stencil<Taps, Real>(
      sweep.scheme, sweep.displacement.cells(grid.axis, min(item, from.batch - 1)));
  const Range share = even_part(axis.kept.size(), grid.marches, part);
  const Range own{axis.kept.begin + share.begin, axis.kept.begin + share.end};
  const bool spills_low = axis.spills_low && own.begin == 0;
  const bool spills_high = axis.spills_high && own.end == axis.points;
  // A warp starts together, so that its stores stay side by side.
  const int lead =
      __reduce_max_sync(~0U, max(0, Nodes::held + (spills_low ? stencil.offset : Nodes::lag)));
  if (item >= from.batch || part >= grid.marches) return;

  const int first_point = sweep.first_point_of_line(grid.axis, line);
  const StridedLine<Real> source(from, grid, first_point, item);
  const StridedLine<Real> target(to, grid, first_point, item);
  const SplineRowOf<Real> row =
      Bands > 0 ? *axis.spline.far_from_ends<Real>(1).template rows<Real>() : SplineRowOf<Real>{};
  const int points = axis.points;
  const int last = axis.periodic ? points - 1 : INT_MAX;
  const int end = own.end + (spills_high ? max(0, Nodes::lag - stencil.offset) : 0);
  int first = own.begin - round_up(lead, Nodes::fresh);
  int next = first + stencil.offset + Nodes::held;
  if (axis.periodic) next = wrap(next, points);

  Nodes window;
  double outside = 0;
  for (; first < end; first += Nodes::fresh) {
    window.advance(row, [&] {
      const int node = next;
      next = node == last ? 0 : node + 1;
      return node >= 0 && node < points ? __ldg(source.at(node)) : Real{};
    });
    if (first < own.begin && !spills_low) continue;
    window.interpolate(row, stencil, [&](int index, Real value) {
      const int node = first + index;
      if (own.contains(node)) store_to_global(target.at(node), value);
      if (node < 0 || (spills_high && node >= points)) outside += value;
    });
  }
  if (lost == nullptr) return;
  if (!sweep.counts_outflow(grid.axis, first_point)) outside = 0;
  double& sum = lost[std::int64_t{line} * from.batch + item];
  if (grid.marches == 1) sum = outside;
  // Two terms have one sum, in either order.
  if (grid.marches > 1 && (spills_low || spills_high)) atomicAdd(&sum, outside);
}

}  // namespace

bool can_march(const Sweep& sweep, int axis) {
  const SplineFactors& spline = sweep.axes[axis].spline;
  // Halos have no spares, so they must lie along the axis.
  return !sweep.general.takes(axis) && sweep.prepares && sweep.interpolates &&
         (spline.bands == 0 || !spline.steady.empty()) &&
         (!sweep.has_halo() || axis == sweep.dimensions - 1);
}

template <class Real>
void march_lines(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& from,
                 const Rows<Real>& to, double* lost) {
  with_taps_and_bands(sweep.scheme, [&]<int Taps, int Bands>() {
    using Nodes = Window<Taps, Bands, Real>;
    const auto kernel = march<Taps, Bands, Real>;
    MarchGrid grid{axis,
                   from.point_step == 1 ? from.batch : round_up(from.batch, lane_block_of<Real>)};
    grid.row_step = sweep.stride(axis) / from.length;
    grid.value_step = sweep.stride(axis) % from.length * from.point_step;
    // Each march first loads its window, so lines are cut only to fill the GPU a few times.
    const std::int64_t lines = std::int64_t{grid.items} * sweep.lines(axis);
    const std::int64_t resident = std::int64_t{threads} * resident_blocks(kernel, threads, 0);
    const int most = std::max(sweep.axes[axis].kept.size() / (2 * (Nodes::held + Nodes::fresh)), 1);
    const std::int64_t waves = std::clamp<std::int64_t>(lines * most / resident / 2, 1, 8);
    grid.marches = static_cast<int>(std::clamp<std::int64_t>(waves * resident / lines, 1, most));
    if (lost != nullptr && grid.marches > 1)
      check(
          cudaMemsetAsync(lost, 0, sizeof(double) * sweep.lines(axis) * from.batch, device.stream));
    kernel<<<divide_up<std::int64_t>(lines * grid.marches, threads), threads, 0, device.stream>>>(
        sweep, from, to, grid, lost);
  });
}

template void march_lines(Cuda&, const Sweep&, int, const Rows<double>&, const Rows<double>&,
                          double*);
template void march_lines(Cuda&, const Sweep&, int, const Rows<float>&, const Rows<float>&,
                          double*);

}  // namespace vlasta
