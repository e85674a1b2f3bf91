#include "codelets/sweep/cuda/predicated.cuh"
#include "codelets/sweep/cuda/window.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 128;
/// A window wraps once at most, and a step in a tile is under 2³¹ bytes.
constexpr int shortest_line = 32;

struct MarchGrid {
  int axis = 0;
  int items = 0;  ///< With those that only pad a row of a tile.
  int marches = 0;
  int step =
      0;  ///< From node to node: in the table of rows if the kernel uses that, else in bytes.
};

/// The nodes of one line of a strip.
template <bool Tabled, class Real>
struct StridedLine {
  Real* const* __restrict__ rows = nullptr;
  char* first = nullptr;
  std::int64_t offset;
  int step;

  __device__ StridedLine(const Rows<Real>& f, const MarchGrid& grid, int first_point, int item)
      : offset(first_point % f.length * f.point_step + item * f.item_step), step(grid.step) {
    if constexpr (Tabled) rows = f.table + first_point / f.length;
    if constexpr (!Tabled) first = reinterpret_cast<char*>(f.at(first_point / f.length) + offset);
  }

  /// Gives some address for a node that does not `exist`.
  __device__ Real* at(int node, bool exists) const {
    if constexpr (Tabled) return rows[exists ? node * step : 0] + offset;
    return reinterpret_cast<Real*>(first + std::int64_t{node} * step);
  }
};

/// A thread takes part of one line, as if that had no ends: beyond an open one it goes on with
/// zeros.
template <class Kind, int Bands, bool Tabled, class Real>
__global__ void __launch_bounds__(threads, 3)
    march(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> from,
          const __grid_constant__ Rows<Real> to, const MarchGrid grid, double* lost) {
  using Nodes = Window<Kind::taps, Bands, Real>;
  const SweptAxis& axis = sweep.axes[grid.axis];
  const unsigned lines = sweep.lines(grid.axis);
  const unsigned thread = blockIdx.x * threads + threadIdx.x;
  const bool lines_adjoin = from.point_step == 1;
  const auto item = static_cast<int>((lines_adjoin ? thread / lines : thread) % grid.items);
  const auto line = static_cast<int>((lines_adjoin ? thread : thread / grid.items) % lines);
  const auto part = static_cast<int>(thread / lines / grid.items);

  const auto stencil = Kind::at(
      sweep.scheme, axis.foot(sweep.displacement.cells(grid.axis, min(item, from.batch - 1))));
  const Range share = grid.marches == 1 ? Range{0, axis.kept.size()}
                                        : even_part(axis.kept.size(), grid.marches, part);
  const Range own{axis.kept.begin + share.begin, axis.kept.begin + share.end};
  const bool spills_low = axis.spills_low && own.begin == 0;
  const bool spills_high = axis.spills_high && own.end == axis.points;
  // A warp starts together, so that its stores stay side by side.
  const int lead =
      __reduce_max_sync(~0U, max(0, Nodes::held + (spills_low ? stencil.offset : Nodes::lag)));
  if (item >= from.batch || part >= grid.marches) return;

  const int first_point = sweep.first_point_of_line(grid.axis, line);
  const StridedLine<Tabled, Real> source(from, grid, first_point, item);
  const StridedLine<Tabled, Real> target(to, grid, first_point, item);
  const SplineRowOf<Real> row = steady_row_of<Bands, Real>(axis);
  const unsigned period = axis.periodic ? axis.points : 0;
  const int end = own.end + (spills_high ? max(0, Nodes::lag - stencil.offset) : 0);

  Nodes window;
  double outside = 0;
  for (int first = own.begin - round_up(lead, Nodes::fresh); first < end; first += Nodes::fresh) {
    int next = first + stencil.offset + Nodes::held;
    if (axis.periodic) next = wrap(next, axis.points);
    window.advance(row, [&](int index) {
      const unsigned node = min(0U + next + index, next + index - period);
      const bool exists = node < static_cast<unsigned>(axis.points);
      return load_if(exists, source.at(static_cast<int>(node), exists));
    });
    if (first < own.begin && !spills_low) continue;
    const int stored = first < own.begin ? 0 : own.end - first;
    Real skipped = 0;
    window.interpolate(row, stencil, [&](int index, Real value) {
      store_if(index < stored, target.at(first + index, index < stored), value);
      if (index >= stored) skipped += value;
    });
    if (first < own.begin || spills_high) outside += skipped;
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
  return sweep.axes[axis].points >= shortest_line && !sweep.irregular.takes(axis) &&
         sweep.prepares && sweep.interpolates && (spline.bands == 0 || !spline.steady.empty()) &&
         (!sweep.has_halo() || axis == sweep.dimensions - 1);
}

template <class Real>
void march_lines(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& from,
                 const Rows<Real>& to, double* lost) {
  with_stencil<Real>(sweep.scheme, sweep.positive, [&]<class Kind, int Bands>() {
    using Nodes = Window<Kind::taps, Bands, Real>;
    const int row_step = sweep.stride(axis) / from.length;
    const bool is_tabled = !from.is_one_tile() && row_step > 0;
    const auto kernel =
        is_tabled ? march<Kind, Bands, true, Real> : march<Kind, Bands, false, Real>;
    MarchGrid grid{axis,
                   from.point_step == 1 ? from.batch : round_up(from.batch, lane_block_of<Real>)};
    grid.step = is_tabled ? row_step
                          : static_cast<int>(sweep.stride(axis) * from.point_step * sizeof(Real));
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

}  // namespace vlasta::inline codelets
