#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "codelets/common/for_each.hpp"
#include "codelets/common/lanes.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/polar/grid.hpp"
#include "runtime/access.hpp"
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

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t node) const {
    Value sum[polar_sums] = {};
    for (int kind = 0; accumulates && kind < polar_sums; ++kind)
      sum[kind] = fetch<Value>(sums + kind * sum_step + node);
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

/// The tiles are those of each of the z block's blocks in turn, which all have the same planes.
struct SumOverV {
  static constexpr const char* name = "reduction_velocities";
  std::vector<StripShape> blocks;
  int first_plane = 0;

  double bytes() const {
    return (blocks[0].bytes() + 24.0 * blocks[0].batch) * static_cast<double>(blocks.size());
  }

  template <class Device>
  void run(Device& device, Many<In> tiles, In velocities, Out sums) const {
    // A CPU follows only a few streams at a time, so it keeps a run of sums in its cache.
    constexpr bool is_cpu = std::is_same_v<Device, Cpu>;
    const std::int64_t sum_step = std::ssize(sums) / polar_sums;
    double* block_sums = sums.data();
    for (int first_tile = 0; const StripShape& shape : blocks) {
      const int run = is_cpu ? 8192 : shape.batch;
      for (int node = 0; node < shape.batch; node += run) {
        for (int tile = 0; tile < shape.tiles(); ++tile) {
          const Range held{shape.first_point[tile], shape.first_point[tile + 1]};
          const int most = is_cpu ? 8 : held.size();
          for (int plane = held.begin; plane < held.end; plane += most) {
            for_each(device, 1, std::min(run, shape.batch - node),
                     AddPlanes{tiles[first_tile + tile].data() +
                                   (plane - held.begin) * shape.point_step + node,
                               shape.point_step, velocities.data() + first_plane + plane,
                               std::min(most, held.end - plane), plane > 0, block_sums + node,
                               sum_step});
          }
        }
      }
      first_tile += shape.tiles();
      block_sums += shape.batch;
    }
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

struct AddRing {
  PolarGrid grid;
  int layers;
  double mu;
  double weight;
  double velocity_step;  ///< 0 for the strain instead of the rate.
  bool accumulates;
  const double* radii;
  const double* sums;
  const double* flow;
  double* profiles;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t layer, std::int64_t ring) const {
    const std::int64_t part = layers * grid.plane();
    double* own = profiles + layer * profile_count * grid.radii + ring;
    const Value curvature = 1.0 / fetch<Value>(radii + ring);
    const Value by_arc = curvature / grid.angle_step();
    Value total[profile_count] = {};
    total[density_deficit] = total[energy_deficit] = Value{} - 1e300;
    for (int row = 0; row < grid.angles; ++row) {
      const std::int64_t node = (layer * grid.angles + row) * grid.radii + ring;
      const auto of = [&](const double* arrays, int kind) {
        return fetch<Value>(arrays + kind * part + node);
      };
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
      double* at = own + std::int64_t{kind} * grid.radii;
      const Value earlier = accumulates ? fetch<Value>(at) : Value{};
      put<Value>(at, kind == crossing_rate ? larger(earlier, total[kind])
                                           : earlier + weight * total[kind]);
    }
  }
};

/// Takes a z block's moments and its flow for each mu.
struct SumProfiles {
  static constexpr const char* name = "reduction_profiles";
  PolarGrid grid;
  int layers = 0;
  std::vector<double> mu;
  std::vector<double> weights;
  double velocity_step = 0;

  double bytes() const {
    return 32.0 * layers * static_cast<double>(grid.plane() * std::ssize(mu));
  }

  template <class Device>
  void run(Device& device, Many<In> sums, Many<In> flows, In radii, Out profiles) const {
    for (int index = 0; index < sums.size(); ++index) {
      for_each(device, layers, grid.radii,
               AddRing{grid, layers, mu[index], weights[index], velocity_step, index > 0,
                       radii.data(), sums[index].data(), flows[index].data(), profiles.data()});
    }
  }
};

}  // namespace vlasta::inline codelets
