#include "codelets/sweep/cpu/local_drift.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"
#include "codelets/reduction/moments_cpu.hpp"

namespace vlasta {
namespace {

constexpr int widest_vector = 8;

/// An odd number of cache lines, so that a column of rows spreads over the cache's sets.
int pitch_for(int row_length) { return (divide_up(row_length, widest_vector) | 1) * widest_vector; }

constexpr std::size_t seam_size = 2UL * round_up(widest_vector + max_taps, widest_vector);

/// Rows that are `pitch` apart in scratch.
struct Rows {
  double* first;
  std::ptrdiff_t pitch;
  double* operator[](int row) const { return first + row * pitch; }
};

/// Reads past the end of a row come from a copy of the values around its seam.
template <int Taps>
void shift_along_rows(const Stencil<Taps>& shift, const Line& source, int rows, int length,
                      double* seam, Rows target, Lookahead& shared) {
  with_simd([=, &shared]<class Vector>() {
    constexpr int lanes = lanes_of<Vector>;
    constexpr int span = lanes + Taps - 1;
    constexpr int side = round_up(span, lanes);
    const Stencil<Taps> stencil = shift;
    Lookahead ahead = shared;
    for (int row = 0; row < rows; ++row) {
      const double* values = source[row];
      if (length >= side) {
        VLASTA_UNROLL
        for (int at = 0; at < side; at += lanes) {
          store(seam + at, load<Vector>(values + length - side + at));
          store(seam + side + at, load<Vector>(values + at));
        }
      } else {
        for (int at = 0; at < 2 * side; ++at) seam[at] = values[wrap(at - side, length)];
      }
      double* out = target[row];
      for (int x = 0, from = wrap(stencil.offset, length); x < length; x += lanes) {
        const double* window = from + span <= length ? values + from : seam + side + from - length;
        store(out + x, stencil.apply([&](int tap) { return load<Vector>(window + tap); }));
        from += lanes;
        while (from >= length) from -= length;
        ahead.cover(lanes);
      }
    }
    shared = ahead;
  });
}

/// Where shifted rows go: into scratch, or back into f with their moments.
struct Destination {
  Line rows;
  double* moments = nullptr;
  int points = 0;
  int first_point = 0;
  int point_step = 0;
  const Displacement* velocities = nullptr;
  int item = 0;
};

template <int Taps, int Unroll>
void shift_across_rows(const Stencil<Taps>& shift, Rows source, int rows, int length,
                       const Destination& destination, Lookahead& shared) {
  with_simd([=, &shared]<class Vector>() {
    const Stencil<Taps> stencil = shift;
    const Destination to = destination;
    Lookahead ahead = shared;
    MomentsAdder<Vector> adder(to.moments, to.points);
    const auto produce = [&]<int Count>(int first_row) {
      const double* in[Count + Taps - 1];
      VLASTA_UNROLL
      for (int row = 0; row < Count + Taps - 1; ++row) {
        in[row] = source[wrap(first_row + stencil.offset + row, rows)];
      }
      double* out[Count];
      VLASTA_UNROLL
      for (int row = 0; row < Count; ++row) out[row] = to.rows[first_row + row];
      const auto produce_at = [&]<class Value>(int x) {
        Value results[Count];
        VLASTA_UNROLL
        for (int row = 0; row < Count; ++row) {
          results[row] = stencil.apply([&](int tap) { return load<Value>(in[row + tap] + x); });
        }
        VLASTA_UNROLL
        for (int row = 0; row < Count; ++row) {
          store(out[row] + x, results[row]);
          if (to.moments == nullptr) continue;
          adder.add(to.first_point + (first_row + row) * to.point_step + x, results[row]);
        }
      };
      int x = 0;
      for (; x + lanes_of<Vector> <= length; x += lanes_of<Vector>) {
        produce_at.template operator()<Vector>(x);
        ahead.cover(Count * lanes_of<Vector>);
      }
      for (; x < length; ++x) produce_at.template operator()<double>(x);
    };
    int row = 0;
    for (; row + Unroll <= rows; row += Unroll) produce.template operator()<Unroll>(row);
    for (; Unroll > 1 && row < rows; ++row) produce.template operator()<1>(row);
    shared = ahead;
    if (to.moments == nullptr) return;
    adder.weigh(*to.velocities, to.item);
    adder.finish();
  });
}

}  // namespace

bool LocalDrift::suits(const Sweep& sweep) {
  return bands_of(sweep.scheme) == 0 && sweep.swept.size() == sweep.dimensions &&
         sweep.is_periodic();
}

std::size_t LocalDrift::scratch_size(const Sweep& sweep) {
  const std::size_t plane = std::size_t{1} * pitch_for(sweep.axes[0].points) * sweep.axes[1].points;
  return seam_size + plane + (plane + widest_vector) * sweep.axes[2].points + 3 * Scratch::slack;
}

LocalDrift::LocalDrift(const Sweep& sweep, Scratch& scratch)
    : sweep_(sweep), pitch_(pitch_for(sweep.axes[0].points)), seam_(scratch.take(seam_size)) {
  const std::size_t plane = std::size_t{1} * pitch_ * sweep.axes[1].points;
  plane_ = scratch.take(plane);
  volume_ = scratch.take((plane + widest_vector) * sweep.axes[2].points);
}

void LocalDrift::shift(const Line& rows, int item, double* moments, Lookahead& ahead) {
  with_taps(sweep_.scheme, [&]<int Taps>() { shift_with<Taps>(rows, item, moments, ahead); });
}

template <int Taps>
void LocalDrift::shift_with(const Line& rows, int item, double* moments, Lookahead& ahead) {
  const int nx = sweep_.axes[0].points;
  const int ny = sweep_.axes[1].points;
  const int nz = sweep_.axes[2].points;
  Stencil<Taps> stencils[max_group_axes];
  for (int axis = 0; axis < sweep_.dimensions; ++axis) {
    stencils[axis] =
        sweep_.axes[axis].stencil<Taps>(sweep_.scheme, sweep_.displacement.cells(axis, item));
  }
  const auto across = [&](int axis, Rows source, int length, const Destination& to) {
    with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
      shift_across_rows<Taps, Unroll>(stencils[axis], source, sweep_.axes[axis].points, length, to,
                                      ahead);
    });
  };
  const Rows plane{plane_, pitch_};
  Destination home{rows, moments, sweep_.points(), 0, nx, &sweep_.displacement, item};
  if (sweep_.dimensions < 3) {
    shift_along_rows(stencils[0], rows, ny, nx, seam_, plane, ahead);
    if (sweep_.dimensions == 2) return across(1, plane, nx, home);
    return shift_across_rows<1, 1>({0, {1}}, plane, 1, nx, home, ahead);
  }
  const std::ptrdiff_t plane_pitch = std::ptrdiff_t{pitch_} * ny + widest_vector;
  for (int z = 0; z < nz; ++z) {
    shift_along_rows(stencils[0], rows.from(z * ny), ny, nx, seam_, plane, ahead);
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
