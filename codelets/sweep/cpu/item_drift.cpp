#include "codelets/sweep/cpu/item_drift.hpp"

#include <algorithm>
#include <array>

#include "codelets/sweep/cpu/row_stencils.hpp"

namespace vlasta {
namespace {

/// An odd number of cache lines, so that a column of rows spreads over the cache's sets.
int pitch_for(int row_length) { return round_up(row_length, lane_block) + widest_vector; }

}  // namespace

bool ItemDrift::suits(const Sweep& sweep) {
  // A spline is solved along x with rows in the lanes.
  return sweep.swept.size() == sweep.dimensions && sweep.is_periodic() && sweep.interpolates &&
         (!sweep.solves_splines() || sweep.axes[1].points >= lane_block / 2);
}

std::size_t ItemDrift::scratch_size(const Sweep& sweep) {
  const std::size_t plane = std::size_t{1} * pitch_for(sweep.axes[0].points) * sweep.axes[1].points;
  return plane + (plane + widest_vector) * sweep.axes[2].points + 2 * Scratch::slack;
}

ItemDrift::ItemDrift(const Sweep& sweep, LineBlock& block, Scratch& scratch)
    : sweep_(sweep), block_(block), pitch_(pitch_for(sweep.axes[0].points)) {
  const std::size_t plane = std::size_t{1} * pitch_ * sweep.axes[1].points;
  plane_ = scratch.take(plane);
  volume_ = scratch.take((plane + widest_vector) * sweep.axes[2].points);
}

void ItemDrift::shift(const Line& rows, int item, double* moments) {
  with_taps(sweep_.scheme, [&]<int Taps>() { shift_with<Taps>(rows, item, moments); });
}

template <int Taps>
void ItemDrift::shift_with(const Line& rows, int item, double* moments) {
  const int nx = sweep_.axes[0].points;
  const int ny = sweep_.axes[1].points;
  const int nz = sweep_.axes[2].points;
  Stencil<Taps> stencils[max_group_axes];
  for (int axis = 0; axis < sweep_.dimensions; ++axis) {
    stencils[axis] =
        sweep_.axes[axis].stencil<Taps>(sweep_.scheme, sweep_.displacement.cells(axis, item));
  }
  const auto across = [&](int axis, Rows source, int length, const Destination& to) {
    for (int x = 0; sweep_.solves_splines() && x < nx; x += lane_block)
      block_.solve_in_place(axis, source.first + x, source.pitch);
    with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
      shift_across_rows<Taps, Unroll>(stencils[axis], source, sweep_.axes[axis].points, length, to,
                                      block_.ahead);
    });
  };
  const Rows plane{plane_, pitch_};
  const auto along = [&](const Line& source) {
    const int at_once = sweep_.solves_splines() ? lane_block : ny;
    for (int first = 0; first < ny; first += at_once) {
      const int count = std::min(at_once, ny - first);
      with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
        shift_along_rows<Taps, Unroll>(stencils[0], source.from(first), count, nx,
                                       {plane[first], pitch_}, block_.ahead);
      });
      if (!sweep_.solves_splines()) continue;
      std::array<double*, lane_block> shifted{};
      for (int row = 0; row < count; ++row) shifted[row] = plane[first + row];
      block_.solve_rows(0, std::span(shifted).first(count));
    }
  };
  Destination home{rows, moments, sweep_.points(), 0, nx, &sweep_.displacement, item};
  if (sweep_.dimensions < 3) {
    along(rows);
    if (sweep_.dimensions == 2) return across(1, plane, nx, home);
    return shift_across_rows<1, 1>({0, {1}}, plane, 1, nx, home, block_.ahead);
  }
  const std::ptrdiff_t plane_pitch = std::ptrdiff_t{pitch_} * ny + widest_vector;
  for (int z = 0; z < nz; ++z) {
    along(rows.from(z * ny));
    across(1, plane, round_up(nx, widest_vector), {{&volume_, 0, z * plane_pitch, pitch_}});
  }
  home.point_step = nx * ny;
  for (int y = 0; y < ny; ++y) {
    home.rows = rows.from(y).every(ny);
    home.first_point = y * nx;
    across(2, {volume_ + std::ptrdiff_t{y} * pitch_, plane_pitch}, nx, home);
  }
}

}  // namespace vlasta
