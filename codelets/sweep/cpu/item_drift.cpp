#include "codelets/sweep/cpu/item_drift.hpp"

#include <algorithm>
#include <array>

#include "codelets/sweep/cpu/row_stencils.hpp"

namespace vlasta::inline codelets {
namespace {

/// A spline along x has rows in its lanes, or else the parts of one row.
bool solves_rows_in_parts(const Sweep& sweep) {
  return sweep.solves_splines() && sweep.axes[0].points >= 2048;
}

/// An odd number of cache lines, so that a column of rows spreads over the cache's sets.
template <class Real>
int padded(int length) {
  return round_up(length, lane_block_of<Real>) + widest_vector<Real>;
}

template <class Real>
int pitch_for(const Sweep& sweep) {
  return padded<Real>(sweep.axes[0].points +
                      (solves_rows_in_parts(sweep) ? 2 * LineBlock<Real>::row_margin : 0));
}

template <class Real>
std::size_t plane_size(const Sweep& sweep) {
  return std::size_t{1} * pitch_for<Real>(sweep) * sweep.axes[1].points;
}

template <class Real>
std::size_t volume_size(const Sweep& sweep) {
  return sweep.dimensions < 3
             ? 0
             : std::size_t{1} * padded<Real>(sweep.stride(2)) * sweep.axes[2].points;
}

}  // namespace

template <class Real>
bool ItemDrift<Real>::suits(const Sweep& sweep) {
  // Tiny items are better off side by side in the lanes.
  if (sweep.points() < 3 * lane_block || sweep.positive) return false;
  return sweep.swept.size() == sweep.dimensions && sweep.is_periodic() && sweep.interpolates &&
         (!sweep.solves_splines() || sweep.axes[1].points >= lane_block / 2 ||
          solves_rows_in_parts(sweep));
}

template <class Real>
std::size_t ItemDrift<Real>::scratch_size(const Sweep& sweep) {
  return doubles_for(plane_size<Real>(sweep) + volume_size<Real>(sweep), precision_of<Real>) +
         2 * Scratch::slack;
}

template <class Real>
ItemDrift<Real>::ItemDrift(const Sweep& sweep, const StripOf<Real>& strip, LineBlock<Real>& block,
                           Scratch& scratch)
    : sweep_(sweep),
      block_(block),
      has_whole_planes_(strip.cuts_only_at_multiples_of(sweep.stride(2))),
      pitch_(pitch_for<Real>(sweep)),
      plane_(scratch.take<Real>(plane_size<Real>(sweep))),
      volume_(scratch.take<Real>(volume_size<Real>(sweep))) {}

template <class Real>
void ItemDrift<Real>::shift(const Line<Real>& rows, int item, double* moments) {
  with_taps(sweep_.scheme, [&]<int Taps>() { shift_with<Taps>(rows, item, moments); });
}

template <class Real>
template <int Taps>
void ItemDrift<Real>::shift_with(const Line<Real>& rows, int item, double* moments) {
  const int nx = sweep_.axes[0].points;
  const int ny = sweep_.axes[1].points;
  const int nz = sweep_.axes[2].points;
  Stencil<Taps, Real> stencils[max_group_axes];
  for (int axis = 0; axis < sweep_.dimensions; ++axis) {
    stencils[axis] = sweep_.axes[axis].template stencil<Taps, Real>(
        sweep_.scheme, sweep_.displacement.cells(axis, item));
  }
  const auto solve_across = [&](int axis, ScratchRows<Real> source, int length) {
    for (int x = 0; sweep_.solves_splines() && x < length; x += lane_block_of<Real>)
      block_.solve_in_place(axis, source.first + x, source.pitch);
  };
  const auto across = [&](int axis, ScratchRows<Real> source, int length,
                          const Destination<Real>& to) {
    with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
      shift_across_rows<Taps, Unroll>(stencils[axis], source, sweep_.axes[axis].points, length, to,
                                      block_.ahead);
    });
  };
  const ScratchRows<Real> plane{plane_, pitch_};
  const auto along = [&](const Line<Real>& source) {
    const bool in_parts = solves_rows_in_parts(sweep_);
    const int margin = in_parts ? LineBlock<Real>::row_margin : 0;
    const int at_once = in_parts ? 1 : (sweep_.solves_splines() ? lane_block_of<Real> : ny);
    for (int first = 0; first < ny; first += at_once) {
      const int count = std::min(at_once, ny - first);
      const ScratchRows<Real> target{plane[first] + margin, pitch_};
      if (nx < shortest_seamed_row<Real>) {
        shift_along_short_rows(stencils[0], source.from(first), count, nx, target, block_.ahead);
      } else {
        with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
          shift_along_rows<Taps, Unroll>(stencils[0], source.from(first), count, nx, target,
                                         block_.ahead);
        });
      }
      if (in_parts) block_.solve_long_row(plane[first]);
      if (in_parts || !sweep_.solves_splines()) continue;
      std::array<Real*, lane_block_of<Real>> shifted{};
      for (int row = 0; row < count; ++row) shifted[row] = plane[first + row];
      block_.solve_rows(0, std::span(shifted).first(count));
    }
  };
  Destination<Real> home{rows, moments, sweep_.points(), 0, nx, &sweep_.displacement, item};
  if (sweep_.dimensions < 3) {
    along(rows);
    if (sweep_.dimensions == 1)
      return shift_across_rows<1, 1>({0, {1}}, plane, 1, nx, home, block_.ahead);
    solve_across(1, plane, nx);
    return across(1, plane, nx, home);
  }
  // The planes of the volume have no gaps, so along z each is one long row, unless tiles cut it.
  const ScratchRows<Real> volume{volume_, padded<Real>(nx * ny)};
  const int joined = has_whole_planes_ ? ny : 1;
  for (int z = 0; z < nz; ++z) {
    along(rows.from(z * ny));
    solve_across(1, plane, nx);
    across(1, plane, nx, {{&volume_, 0, z * volume.pitch, nx}});
  }
  solve_across(2, volume, nx * ny);
  home.point_step = nx * ny;
  for (int y = 0; y < ny; y += joined) {
    home.rows = rows.from(y).every(ny);
    home.first_point = y * nx;
    across(2, {volume_ + y * nx, volume.pitch}, joined * nx, home);
  }
}

template class ItemDrift<double>;
template class ItemDrift<float>;

}  // namespace vlasta::inline codelets
