#pragma once

#include "codelets/polar/moments.hpp"
#include "codelets/torus/geometry.hpp"

namespace vlasta::inline codelets {

/// The torus's sums over v follow the PolarSums, which it weighs by the Jacobian over r. Its
/// `sum_of_speed_squared` has all of the energy E, twice.
enum TorusSum {
  sum_of_momentum = polar_sums,
  sum_of_departure,         ///< Of f from the equilibrium,
  sum_of_departure_energy,  ///< and of E times that.
  sum_of_plain_f,           ///< These two lack the weight,
  sum_of_plain_energy,
  sum_of_drifting_f,  ///< and these two have the magnetic drift along r in its place.
  sum_of_drifting_energy,
  torus_sums
};

/// Rows count θ fastest, and then the layers of a strip.
struct AddTorusPlanes {
  static constexpr bool may_repeat = true;
  Strip f;
  TorusGrid torus;
  double mu;
  int first_velocity;
  /// The sums of the equilibrium over all v, in the strip that has the first v. Otherwise null.
  const double* reference;
  double* sums;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t ring) const {
    const std::int64_t node = line * torus.grid.radii + ring;
    constexpr int powers = 5;
    Value of_f[powers] = {};
    Value of_square[2] = {};
    for (int tile = 0; tile < f.tiles; ++tile) {
      const double* values = f.values[tile] + node;
      const int count = f.first_point[tile + 1] - f.first_point[tile];
      VLASTA_UNROLL_BY_8
      for (int plane = 0; plane < count; ++plane) {
        const double v = torus.v(first_velocity + f.first_point[tile] + plane);
        foresee<Value>(values + plane * f.point_step + 16);
        Value term = fetch<Value>(values + plane * f.point_step);
        of_square[0] += term * term;
        of_square[1] += term * term * v;
        for (int power = 0; power < powers; ++power, term *= v) of_f[power] += term;
      }
    }
    const int row = static_cast<int>(line) % torus.grid.angles;
    const TorusPoint<Value> at = torus.point<Value>(row, ring);
    const auto weighed = [&](const Value* sum) { return at.s * (sum[0] + at.tilt * sum[1]); };
    Value of_energy[3];
    for (int power = 0; power < 3; ++power)
      of_energy[power] = 0.5 * of_f[power + 2] + mu * at.field * of_f[power];
    const auto of_reference = [&](int kind) {
      return reference != nullptr ? fetch<Value>(reference + kind * torus.grid.plane() +
                                                 std::int64_t{row} * torus.grid.radii + ring)
                                  : Value{};
    };
    const auto keep = [&](int kind, const Value& sum) {
      put(sums + std::int64_t{kind} * f.batch + node, sum);
    };
    keep(sum_of_f, weighed(of_f));
    keep(sum_of_speed_squared, 2 * weighed(of_energy));
    keep(sum_of_f_squared, weighed(of_square));
    keep(sum_of_momentum,
         at.b_axial * weighed(of_f + 1) - torus.surface<Value>(ring).flux * weighed(of_f));
    keep(sum_of_departure, weighed(of_f) - of_reference(sum_of_f));
    keep(sum_of_departure_energy, weighed(of_energy) - 0.5 * of_reference(sum_of_speed_squared));
    const auto drifting = [&](const Value* sum) {
      return (at.b_axial_theta * sum[2] - mu * at.b_axial * at.field_theta * sum[0]) / at.r;
    };
    keep(sum_of_plain_f, of_f[0]);
    keep(sum_of_plain_energy, of_energy[0]);
    keep(sum_of_drifting_f, drifting(of_f));
    keep(sum_of_drifting_energy, drifting(of_energy));
  }
};

/// These follow the other Profiles, and are summed over θ and μ too.
enum TorusProfile {
  momentum_profile = profile_count,
  total_heat_flow,  ///< Of E + ψ, which orbits conserve in a steady field.
  drift_heat_flow,  ///< Of E, by the magnetic drift alone.
  departure_profile,
  departure_energy_profile,
  field_energy_profile,  ///< Of ψ times the departure.
  torus_profile_count
};

/// For the rings of each layer, and one level of μ.
struct AddTorusRing {
  TorusGrid torus;
  int layers;
  double weight;
  bool accumulates;
  const double* sums;
  const double* flow;
  double* profiles;

  template <class Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t ring, Team team = {}) const {
    const PolarGrid& grid = torus.grid;
    const Range rows = team.segment(grid.angles);
    const TorusSurface<Value> surface = torus.surface<Value>(ring);
    const Value per_stretch = 1 / surface.stretch;
    Value totals[torus_profile_count] = {};
    for (int row = rows.begin; row < rows.end; ++row) {
      const auto of = [&](const double* arrays, int kind) {
        const double* at =
            arrays + ((std::int64_t{kind} * layers + layer) * grid.angles + row) * grid.radii +
            ring;
        foresee<Value>(at + 8);
        return fetch<Value>(at);
      };
      const Value h = 1 + surface.radius * (torus.curvature * torus.cosine(row));
      totals[momentum_profile] += of(sums, sum_of_momentum);
      const Value psi = of(flow, stream_function);
      const Value electric_drift =
          (h * of(flow, radial_flow) - surface.pitch * of(flow, parallel_field)) * per_stretch;
      totals[total_heat_flow] +=
          (of(sums, sum_of_plain_energy) + psi * of(sums, sum_of_plain_f)) * electric_drift +
          of(sums, sum_of_drifting_energy) + psi * of(sums, sum_of_drifting_f);
      totals[drift_heat_flow] += of(sums, sum_of_drifting_energy);
      totals[departure_profile] += of(sums, sum_of_departure);
      totals[departure_energy_profile] += of(sums, sum_of_departure_energy);
      totals[field_energy_profile] += of(sums, sum_of_departure) * psi;
    }
    VLASTA_UNROLL
    for (int kind = momentum_profile; kind < torus_profile_count; ++kind) {
      const Value total = team.sum(totals[kind]);
      double* at = profiles + (layer * torus_profile_count + kind) * grid.radii + ring;
      if (team.leads()) put<Value>(at, (accumulates ? fetch<Value>(at) : Value{}) + weight * total);
    }
  }
};

}  // namespace vlasta::inline codelets
