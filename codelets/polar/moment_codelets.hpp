#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "codelets/common/simd.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/polar/moments.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// For a row of tiles, whose nodes start at `first_node` of its z block.
struct SumOverV {
  static constexpr const char* name = "reduction_velocities";
  StripShape shape;
  int first_plane = 0;
  int first_node = 0;

  double bytes() const { return shape.bytes() + 24.0 * shape.batch; }

  template <class Device>
  void run(Device& device, Many<In> tiles, In velocities, Many<In> weights, InOut sums) const {
    const FlushDenormals flushing;
    // A CPU follows only a few streams at a time, so it keeps a run of sums in its cache.
    constexpr bool is_cpu = std::is_same_v<Device, Cpu>;
    const int run = is_cpu ? 8192 : shape.batch;
    for (int node = 0; node < shape.batch; node += run) {
      for (int tile = 0; tile < shape.tiles(); ++tile) {
        const Range held{shape.first_point[tile], shape.first_point[tile + 1]};
        const int most = is_cpu ? 8 : held.size();
        for (int plane = held.begin; plane < held.end; plane += most) {
          for_each(device, 1, std::min(run, shape.batch - node),
                   AddPlanes{tiles[tile].data() + (plane - held.begin) * shape.point_step + node,
                             shape.point_step, velocities.data() + first_plane + plane,
                             std::min(most, held.end - plane), plane > 0,
                             sums.data() + first_node + node, std::ssize(sums) / polar_sums,
                             weights.size() > 0 ? weights[0].data() + first_node + node : nullptr});
        }
      }
    }
  }
};

/// Takes a z block's moments and its flow for each mu, at some of its rings. A CPU needs as much
/// scratch as the profiles take.
struct SumProfiles {
  static constexpr const char* name = "reduction_profiles";
  PolarGrid grid;
  int layers = 0;
  std::vector<double> mu;
  std::vector<double> weights;
  double velocity_step = 0;
  int kinds = profile_count;
  Range rings = {};

  double bytes() const {
    return 32.0 * layers * grid.angles * rings.size() * static_cast<double>(mu.size());
  }

  template <class Device>
  void run(Device& device, Many<In> sums, Many<In> flows, In radii, Out profiles) const {
    const FlushDenormals flushing;
    const int most = std::is_same_v<Device, Cpu> ? AddRing::rows_for_a_cpu : grid.angles;
    for (int index = 0; index < sums.size(); ++index) {
      for (int row = 0; row < grid.angles; row += most) {
        const Range rows{row, std::min(row + most, grid.angles)};
        for_each_line(
            device, layers, rings.size(), rows.size(),
            AddRing{grid, layers, kinds, rows, mu[index], weights[index], velocity_step, index > 0,
                    &radii[rings.begin], &sums[index][rings.begin], &flows[index][rings.begin],
                    device.scratch.data(), &profiles[rings.begin]});
      }
    }
  }
};

}  // namespace vlasta::inline codelets
