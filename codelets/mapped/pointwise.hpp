#pragma once

#include "codelets/mapped/disc_splines.hpp"
#include "codelets/mapped/layout.hpp"
#include "codelets/polar/nodes.hpp"

namespace vlasta::inline codelets {

// The rows of these are rings from `first_ring` on, unless they say otherwise.

/// From a plane to rings, with the scale of a Fourier series.
struct TakeRings {
  RingLayout layout;
  int first_ring;
  const double* plane;
  double* rings;

  VLASTA_FORMULA void operator()(std::int64_t ring, std::int64_t row) const {
    rings[ring * layout.pitch + row] =
        plane[row * layout.grid.radii + first_ring + ring] * (1.0 / layout.grid.angles);
  }
};

/// The spectrum of the charge's integral with each B-spline, from that of its values.
struct IntegrateCharge {
  RingLayout layout;
  int first_ring;
  const double* radial_weights;
  const double* poloidal_weights;
  const double* charge;
  double* load;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const int ring = first_ring + static_cast<int>(row);
    const int first = DiscSplines::first_in_window(ring);
    const int taps = std::min(int{DiscSplines::window}, layout.grid.radii - first);
    Value sum{};
    VLASTA_UNROLL_BY_8
    for (int tap = 0; tap < taps; ++tap)
      sum += radial_weights[ring * DiscSplines::window + tap] *
             fetch<Value>(charge + std::int64_t{first + tap} * layout.wave_pitch + column);
    put<Value>(load + std::int64_t{ring} * layout.wave_pitch + column,
               sum * fetch<Value>(poloidal_weights + column));
  }
};

/// Minus the matrix times the coefficients.
struct ApplyMatrix {
  static constexpr bool may_repeat = true;
  RingLayout layout;
  int first_ring;
  const double* matrix;
  const double* coefficients;
  double* product;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t row) const {
    constexpr int reach = RingLayout::reach;
    const std::int64_t pitch = layout.pitch;
    const double* own = coefficients + layout.at(first_ring + line) + row;
    const double* entries = matrix + layout.diagonal_at(first_ring + line, 0, 0) + row;
    Value outer = fetch<Value>(entries) * fetch<Value>(own);
    Value inner{};
    for (int out = 0; out <= reach; ++out) {
      VLASTA_UNROLL
      for (int on = -reach; on <= reach; ++on) {
        if (out == 0 && on <= 0) continue;
        entries += pitch;
        foresee<Value>(entries + 32);
        outer += fetch<Value>(entries) * fetch<Value>(own + out * pitch + on);
        inner += fetch<Value>(entries - out * RingLayout::diagonals * pitch - on) *
                 fetch<Value>(own - out * pitch - on);
      }
    }
    put<Value>(product + line * pitch + row, -(outer + inner));
  }
};

/// One step of Chebyshev's iteration: so much of the last change, and of the circle's correction.
struct ChebyshevStep {
  double of_change = 0;
  double of_correction = 1;
};

struct CorrectCoefficients {
  RingLayout layout;
  int first_ring;
  ChebyshevStep step;
  const double* correction;
  double* changes;
  double* coefficients;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t row) const {
    const std::int64_t at = layout.at(first_ring + line);
    const Value change = step.of_change * fetch<Value>(changes + at + row) +
                         step.of_correction / layout.grid.angles *
                             fetch<Value>(correction + line * layout.pitch + row);
    put(changes + at + row, change);
    put<Value>(coefficients + at + row, fetch<Value>(coefficients + at + row) + change);
    if (row >= RingLayout::reach &&
        row + doubles_in<Value> + RingLayout::reach <= layout.grid.angles)
      return;
    for (int lane = 0; lane < doubles_in<Value>; ++lane)
      layout.copy_round(coefficients + at, static_cast<int>(row) + lane);
  }
};

/// The flow of a circle with the same potential, over the map's stretch. Rows are those of a plane.
struct MakeMappedFlow {
  RingLayout layout;
  int first_ring;
  /// At each radius, the values and then the slopes of the three B-splines from its own on.
  const double* bases;
  const double* stretches;
  const double* coefficients;
  double* flow;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const PolarGrid& grid = layout.grid;
    const int ring = first_ring + static_cast<int>(column);
    double value = 0;
    double slope = 0;
    double along_arc = 0;
    VLASTA_UNROLL
    for (int out = 0; out < 3; ++out) {
      const double* near = coefficients + layout.at(ring + out) + row;
      const double* basis = bases + 6L * ring + out;
      const double at_angle = (near[-1] + 4 * near[0] + near[1]) * (1.0 / 6);
      value += basis[0] * at_angle;
      slope += basis[3] * at_angle;
      along_arc += basis[ring > 0 ? 0 : 3] * (near[1] - near[-1]);
    }
    const std::int64_t node = row * grid.radii + ring;
    flow[radial_flow * grid.plane() + node] =
        -along_arc / (2 * grid.angle_step() * (ring > 0 ? grid.radius(ring) : 1) * stretches[node]);
    flow[poloidal_flow * grid.plane() + node] = slope / stretches[node];
    flow[stream_function * grid.plane() + node] = value;
  }
};

/// The sum round each ring of the squared potential less its mean, times the size of the stretch.
struct SumFluctuation {
  PolarGrid grid;
  int first_ring;
  const double* stretches;
  const double* potential;
  double* sums;

  template <class Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t column, Team team = {}) const {
    const std::int64_t ring = first_ring + column;
    const Range rows = team.segment(grid.angles);
    Value plain{};
    Value powers[3] = {};
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      // Less one of its values, a small wave is not lost in rounding.
      const Value part =
          fetch<Value>(potential + row * grid.radii + ring) - fetch<Value>(potential + ring);
      const auto weight = fetch<Value>(stretches + row * grid.radii + ring);
      plain += part;
      powers[0] += weight;
      powers[1] += weight * part;
      powers[2] += weight * part * part;
    }
    const Value mean = team.sum(plain) / (1.0 * grid.angles);
    for (Value& power : powers) power = team.sum(power);
    const Value sum = powers[2] - 2 * mean * powers[1] + mean * mean * powers[0];
    if (team.leads()) put(sums + ring, larger<Value>(sum, -sum));
  }
};

}  // namespace vlasta::inline codelets
