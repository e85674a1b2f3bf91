#include "codelets/sweep/cpu/item_drift.hpp"

#include <algorithm>
#include <array>

#include "codelets/sweep/cpu/row_stencils.hpp"

namespace vlasta {
namespace {

/// A spline along x has rows in its lanes, or else the parts of one row.
bool solves_rows_in_parts(const Sweep& sweep) {
  return sweep.solves_splines() && sweep.axes[0].points >= 2048;
}

/// An odd number of cache lines, so that a column of rows spreads over the cache's sets.
template <class Real>
int pitch_for(const Sweep& sweep) {
  const int margins = solves_rows_in_parts(sweep) ? 2 * LineBlock<Real>::row_margin : 0;
  return round_up(sweep.axes[0].points + margins, lane_block_of<Real>) + widest_vector<Real>;
}

}  // namespace

template <class Real>
bool ItemDrift<Real>::suits(const Sweep& sweep) {
  return sweep.swept.size() == sweep.dimensions && sweep.is_periodic() && sweep.interpolates &&
         (!sweep.solves_splines() || sweep.axes[1].points >= lane_block / 2 ||
          solves_rows_in_parts(sweep));
}

template <class Real>
std::size_t ItemDrift<Real>::scratch_size(const Sweep& sweep) {
  const std::size_t plane = std::size_t{1} * pitch_for<Real>(sweep) * sweep.axes[1].points;
  return doubles_for(plane + (plane + widest_vector<Real>)*sweep.axes[2].points,
                     precision_of<Real>) +
         2 * Scratch::slack;
}

template <class Real>
ItemDrift<Real>::ItemDrift(const Sweep& sweep, LineBlock<Real>& block, Scratch& scratch)
    : sweep_(sweep), block_(block), pitch_(pitch_for<Real>(sweep)) {
  const std::size_t plane = std::size_t{1} * pitch_ * sweep.axes[1].points;
  plane_ = scratch.take<Real>(plane);
  volume_ = scratch.take<Real>((plane + widest_vector<Real>)*sweep.axes[2].points);
}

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
  const auto across = [&](int axis, ScratchRows<Real> source, int length,
                          const Destination<Real>& to) {
    for (int x = 0; sweep_.solves_splines() && x < nx; x += lane_block_of<Real>)
      block_.solve_in_place(axis, source.first + x, source.pitch);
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
      with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
        shift_along_rows<Taps, Unroll>(stencils[0], source.from(first), count, nx,
                                       {plane[first] + margin, pitch_}, block_.ahead);
      });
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
    if (sweep_.dimensions == 2) return across(1, plane, nx, home);
    return shift_across_rows<1, 1>({0, {1}}, plane, 1, nx, home, block_.ahead);
  }
  const std::ptrdiff_t plane_pitch = std::ptrdiff_t{pitch_} * ny + widest_vector<Real>;
  for (int z = 0; z < nz; ++z) {
    along(rows.from(z * ny));
    across(1, plane, round_up(nx, widest_vector<Real>), {{&volume_, 0, z * plane_pitch, pitch_}});
  }
  home.point_step = nx * ny;
  for (int y = 0; y < ny; ++y) {
    home.rows = rows.from(y).every(ny);
    home.first_point = y * nx;
    across(2, {volume_ + std::ptrdiff_t{y} * pitch_, plane_pitch}, nx, home);
  }
}

template class ItemDrift<double>;
template class ItemDrift<float>;

}  // namespace vlasta
