#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "codelets/common/lanes.hpp"
#include "codelets/common/runge_kutta.hpp"
#include "codelets/polar/grid.hpp"
#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

/// The neighbours along one axis lie -2, -1, 1 and 2 nodes away.
inline constexpr int neighbours = 4;
VLASTA_FORMULA constexpr int distance_of(int neighbour) {
  return neighbour < 2 ? neighbour - 2 : neighbour - 1;
}
/// Of a neighbour's value times the sum of its flow and the node's own, in the flux's divergence.
VLASTA_FORMULA constexpr double weight_of(int neighbour) {
  return (neighbour % 3 == 0 ? -1.0 : 8.0) * (neighbour < 2 ? -1 : 1) / 24;
}
/// The longest stable step where the flow crosses `rate` cells, over all axes, in unit time.
inline double longest_difference_step(double rate) {
  constexpr double highest_frequency = 1.3722219798;
  return RungeKuttaStage::limit / (highest_frequency * rate);
}

/// One Runge-Kutta stage on one tile, with Morinishi's fourth-order differences over 17 points.
/// Their skew form conserves both the sum of f and that of its square.
struct DifferenceStage {
  PolarGrid grid;
  int layers = 0;
  int planes = 0;
  std::int64_t plane_step = 0;
  double layer_spacing = 0;
  double velocity_spacing = 0;
  RungeKuttaStage stage;

  const double* source = nullptr;
  /// The layers and the planes next to the tile, at its first plane or layer. Planes past the ends
  /// of v are null.
  const double* layers_beside[neighbours] = {};
  const double* planes_beside[neighbours] = {};
  const double* earlier[RungeKuttaStage::count - 1] = {};
  const double* flow = nullptr;
  const double* radial_table = nullptr;  ///< As `tabulate_radial_differences` makes it.
  const double* velocities = nullptr;
  double* target = nullptr;
  bool gives_rate = false;  ///< Instead of the next stage.

  /// Calls `action.operator()<Index>()` with a stage that reads the same arrays as this one, or
  /// with -1 for the rate.
  template <class Action>
  void with_index(const Action& action) const {
    if (gives_rate) return action.template operator()<-1>();
    if (stage.index == 0) return action.template operator()<0>();
    stage.is_last() ? action.template operator()<RungeKuttaStage::count - 1>()
                    : action.template operator()<1>();
  }

  /// Updates one node, or a vector of them, in every plane, and loads for `Burst` planes before it
  /// stores. A vector reads up to two values past the ends of its row, and gives them no weight.
  /// `ahead(plane, own, last_layer)` may fetch what will follow those two addresses.
  template <class Value, int Index, int Burst, class Ahead>
  VLASTA_FORMULA void march(int layer, int row, int ring, const Ahead& ahead) const {
    constexpr bool clamps = std::is_same_v<Value, double>;
    const int in_plane = row * grid.radii + ring;
    const std::int64_t node = layer * grid.plane() + in_plane;
    const std::int64_t part = layers * grid.plane();
    const auto table = [&](int line) {
      return fetch<Value>(radial_table + (line * grid.radii + ring));
    };
    const auto flow_at = [&](int kind, int apart) {
      return fetch<Value>(flow + kind * part + node + apart);
    };
    int apart[2 * neighbours];
    Value weights[2 * neighbours];
    const double* along_z[neighbours];
    VLASTA_UNROLL
    for (int index = 0; index < neighbours; ++index) {
      const int distance = distance_of(index);
      const int across =
          clamps && (ring + distance < 0 || ring + distance >= grid.radii) ? 0 : distance;
      const int around = (wrap(row + distance, grid.angles) - row) * grid.radii;
      apart[index] = across;
      weights[index] = table(2 * index) * flow_at(radial_flow, 0) +
                       table(2 * index + 1) * flow_at(radial_flow, across);
      apart[neighbours + index] = around;
      weights[neighbours + index] = weight_of(index) * table(2 * neighbours) *
                                    (flow_at(poloidal_flow, 0) + flow_at(poloidal_flow, around));
      const int other = layer + distance;
      along_z[index] = in_plane + (other < 0         ? layers_beside[other + 2]
                                   : other >= layers ? layers_beside[other - layers + 2]
                                                     : source + other * grid.plane());
    }
    const Value acceleration = 2 / velocity_spacing * flow_at(parallel_field, 0);
    const double inverse_layer = 2 / layer_spacing;

    const auto on_plane = [&](int plane) {
      if (plane >= 0 && plane < planes) return fetch<Value>(source + plane * plane_step + node);
      const double* beside = planes_beside[plane < 0 ? plane + 2 : plane - planes + 2];
      return beside != nullptr ? fetch<Value>(beside + node) : Value{};
    };
    const auto centred = [](const Value& low, const Value& lower, const Value& high,
                            const Value& higher) {
      return weight_of(2) * (high - low) + weight_of(3) * (higher - lower);
    };
    const double step = stage.step();
    Value window[4 + Burst] = {on_plane(-2), on_plane(-1), on_plane(0), on_plane(1)};
    const auto advance = [&](int first, auto burst, const auto& further) {
      constexpr int count = decltype(burst)::value;
      Value results[count];
      VLASTA_UNROLL
      for (int done = 0; done < count; ++done) {
        const std::int64_t offset = (first + done) * plane_step;
        const double* own = source + offset + node;
        const Value* line = window + done;
        window[4 + done] = further(first + done + 2);
        ahead(first + done, own, along_z[3] + offset);
        const auto in_z = [&](int index) { return fetch<Value>(along_z[index] + offset); };
        Value divergence =
            acceleration * centred(line[1], line[0], line[3], line[4]) +
            inverse_layer * velocities[first + done] * centred(in_z(1), in_z(0), in_z(2), in_z(3));
        VLASTA_UNROLL
        for (int index = 0; index < 2 * neighbours; ++index)
          divergence += weights[index] * fetch<Value>(own + apart[index]);
        const auto in_array = [&](int array) {
          return fetch<Value>(earlier[array] + offset + node);
        };
        results[done] = Index < 0
                            ? -divergence
                            : RungeKuttaStage{Index}.start(line[2], in_array) - step * divergence;
      }
      VLASTA_UNROLL
      for (int done = 0; done < count; ++done)
        put(target + (first + done) * plane_step + node, results[done]);
      VLASTA_UNROLL
      for (int index = 0; index < 4; ++index) window[index] = window[index + count];
    };
    int plane = 0;
    for (; plane + Burst + 2 <= planes; plane += Burst) {
      advance(plane, std::integral_constant<int, Burst>(),
              [&](int inside) { return fetch<Value>(source + inside * plane_step + node); });
    }
    for (; plane < planes; ++plane) advance(plane, std::integral_constant<int, 1>(), on_plane);
  }
};

/// Lines over r: for each neighbour the weights of the node's and of its radial flow, with the
/// mirror images at the walls folded in; and then one over the arc between two angles.
std::vector<double> tabulate_radial_differences(const PolarGrid& grid);

/// The tiles have the same planes, and follow each other in z.
void apply_differences(Cpu& device, std::span<const DifferenceStage> tiles);
void apply_differences(Cuda& device, std::span<const DifferenceStage> tiles);

}  // namespace vlasta::inline codelets
