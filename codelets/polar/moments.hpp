#pragma once

#include "codelets/common/lanes.hpp"
#include "codelets/common/line_teams.hpp"
#include "codelets/polar/grid.hpp"
#include "codelets/polar/nodes.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// A z block's moments are an array over its nodes for each of these sums over v.
enum PolarSum { sum_of_f, sum_of_speed_squared, sum_of_f_squared, polar_sums };

struct AddPlanes {
  const double* values;
  std::int64_t plane_step;
  const double* velocities;
  int planes;
  bool accumulates;
  double* sums;
  std::int64_t sum_step;
  const double* weights;  ///< Null, or those of the nodes of a lone plane at rest.

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t node) const {
    Value sum[polar_sums] = {};
    for (int kind = 0; accumulates && kind < polar_sums; ++kind)
      sum[kind] = fetch<Value>(sums + kind * sum_step + node);
    if (weights != nullptr) {
      const auto f = fetch<Value>(values + node);
      put<Value>(sums + node, f * fetch<Value>(weights + node));
      put(sums + sum_of_speed_squared * sum_step + node, Value{});
      return put<Value>(sums + sum_of_f_squared * sum_step + node,
                        f * f * fetch<Value>(weights + node));
    }
    const auto add = [&](int plane) {
      const auto f = fetch<Value>(values + plane * plane_step + node);
      sum[sum_of_f] += f;
      sum[sum_of_speed_squared] += velocities[plane] * velocities[plane] * f;
      sum[sum_of_f_squared] += f * f;
    };
    int plane = 0;
    for (; plane + 8 <= planes; plane += 8) {
      VLASTA_UNROLL
      for (int step = 0; step < 8; ++step) add(plane + step);
    }
    for (; plane < planes; ++plane) add(plane);
    for (int kind = 0; kind < polar_sums; ++kind) put(sums + kind * sum_step + node, sum[kind]);
  }
};

/// For each layer, profiles hold an array over r of each sum over v, and of these. Most are summed
/// over theta and mu. The deficits are minus the least over theta of the first two sum over vs.
/// A strain is the size of the gradient of the first mu's flow, from one radius to the next. The
/// rate is the most cells that the flow crosses in unit time.
enum Profile {
  heat_flow = polar_sums,
  density_deficit,
  energy_deficit,
  strain_squared,
  strain_to_the_fourth,
  crossing_rate,
  profile_count
};

/// Adds some rows to `totals`, and with the last of them adds those to the profiles.
struct AddRing {
  /// It follows only a few streams at a time.
  static constexpr int rows_for_a_cpu = 4;

  PolarGrid grid;
  int layers;
  int kinds;  ///< That each layer of the profiles has room for.
  Range rows;
  double mu;
  double weight;
  double velocity_step;  ///< 0 for the strain instead of the rate.
  bool accumulates;
  const double* radii;
  const double* sums;
  const double* flow;
  double* totals;
  double* profiles;

  template <class Value = double, class Team = WholeLine>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t ring, Team team = {}) const {
    const Range segment = team.segment(rows.size());
    const std::int64_t part = layers * grid.plane();
    const auto place_of = [&](int kind) { return (layer * kinds + kind) * grid.radii + ring; };
    const Value curvature = 1.0 / fetch<Value>(radii + ring);
    const Value by_arc = curvature / grid.angle_step();
    Value total[profile_count] = {};
    total[density_deficit] = total[energy_deficit] = Value{} - 1e300;
    VLASTA_UNROLL
    for (int kind = 0; kind < profile_count; ++kind) {
      if (rows.begin > 0) total[kind] = fetch<Value>(totals + place_of(kind));
    }
    for (int row = rows.begin + segment.begin; row < rows.begin + segment.end; ++row) {
      const std::int64_t node = (layer * grid.angles + row) * grid.radii + ring;
      const auto of = [&](const double* arrays, int kind) {
        return fetch<Value>(arrays + kind * part + node);
      };
      const std::int64_t coming = node + std::int64_t{rows_for_a_cpu} * grid.radii;
      for (int kind = 0; kind < polar_sums; ++kind) foresee<Value>(sums + kind * part + coming);
      for (int kind = 0; kind <= poloidal_flow; ++kind) foresee<Value>(flow + kind * part + coming);
      VLASTA_UNROLL
      for (int kind = 0; kind < polar_sums; ++kind) total[kind] += of(sums, kind);
      total[heat_flow] +=
          (0.5 * of(sums, sum_of_speed_squared) + mu * of(sums, sum_of_f)) * of(flow, radial_flow);
      total[density_deficit] = larger<Value>(total[density_deficit], -of(sums, sum_of_f));
      total[energy_deficit] = larger<Value>(total[energy_deficit], -of(sums, sum_of_speed_squared));
      if (velocity_step > 0) {
        const auto size = [&](int kind) { return larger<Value>(of(flow, kind), -of(flow, kind)); };
        total[crossing_rate] = larger<Value>(
            total[crossing_rate], size(radial_flow) / grid.spacing + size(poloidal_flow) * by_arc +
                                      size(parallel_field) / velocity_step);
      } else if (!accumulates) {
        // At the ends of r this means nothing: at the last it reads on into the next row.
        const auto outwards = [&](int kind) {
          return (of(flow + 1, kind) - of(flow, kind)) * (1 / grid.spacing);
        };
        const double* next_row =
            flow + (row + 1 < grid.angles ? 1 : -row) * std::int64_t{grid.radii};
        const Value turning = (of(next_row, radial_flow) - of(flow, radial_flow)) * by_arc -
                              of(flow, poloidal_flow) * curvature;
        // The flow has no divergence, which gives the fourth derivative.
        const Value square = 2.0 * outwards(radial_flow) * outwards(radial_flow) +
                             outwards(poloidal_flow) * outwards(poloidal_flow) + turning * turning;
        total[strain_squared] += square;
        total[strain_to_the_fourth] += square * square;
      }
    }
    VLASTA_UNROLL
    for (int kind = 0; kind < profile_count; ++kind) {
      if (rows.end < grid.angles) {
        put(totals + place_of(kind), total[kind]);
        continue;
      }
      const bool is_extreme =
          kind == density_deficit || kind == energy_deficit || kind == crossing_rate;
      total[kind] = is_extreme ? team.largest(total[kind]) : team.sum(total[kind]);
      if (!team.leads()) continue;
      double* at = profiles + place_of(kind);
      const Value earlier = accumulates ? fetch<Value>(at) : Value{};
      put<Value>(at, kind == crossing_rate ? larger(earlier, total[kind])
                                           : earlier + weight * total[kind]);
    }
  }
};

}  // namespace vlasta::inline codelets
