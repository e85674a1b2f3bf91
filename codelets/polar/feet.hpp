#pragma once

#include <cmath>

#include "codelets/common/for_each.hpp"
#include "codelets/interpolation/stencil.hpp"
#include "codelets/polar/grid.hpp"
#include "codelets/spline/clamped.hpp"
#include "runtime/access.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Follows the flow back from each node by the midpoint rule. A foot is its position in cells:
/// first an array of the radial ones, then one of the angles, which lie in one turn.
struct TraceFeet {
  /// `own_rows` are those of each layer.
  TraceFeet(const PolarGrid& plane, int layer_count, Range own_rows, double dt, bool stops)
      : grid(plane),
        layers(layer_count),
        rows(own_rows),
        cells(dt / plane.spacing),
        turns(dt / plane.angle_step()),
        stops_at_walls(stops) {}

  PolarGrid grid;
  int layers;
  Range rows;
  double cells;
  double turns;
  bool stops_at_walls;
  const double* flow = nullptr;
  double* feet = nullptr;

  TraceFeet on(const double* source, double* target) const {
    TraceFeet bound = *this;
    bound.flow = source;
    bound.feet = target;
    return bound;
  }

  VLASTA_FORMULA std::int64_t nodes() const {
    return std::int64_t{layers} * rows.size() * grid.radii;
  }

  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const double* plane = flow + static_cast<int>(line) / rows.size() * grid.plane();
    const int row = rows.begin + static_cast<int>(line) % rows.size();
    const auto ring = static_cast<int>(column);
    // Polar steps are exact for a rotation, and keep a wall's nodes on it. They fail near r = 0.
    const Pair foot = grid.is_disc() && 4 * ring < grid.radii
                          ? step_straight(plane, ring, ring == 0 ? 0 : row)
                          : step_round(plane, ring, row);
    feet[line * grid.radii + column] = stops_at_walls ? between_walls(foot.radial) : foot.radial;
    feet[nodes() + line * grid.radii + column] = in_one_turn(foot.poloidal);
  }

 private:
  struct Pair {
    double radial;
    double poloidal;
  };

  VLASTA_FORMULA double between_walls(double place) const {
    return place > 0 ? (place < grid.radii - 1 ? place : grid.radii - 1) : 0;
  }
  VLASTA_FORMULA double in_one_turn(double place) const {
    if (place >= 0 && place < grid.angles) return place;
    place -= grid.angles * std::floor(place / grid.angles);
    return place >= 0 && place < grid.angles ? place : 0;
  }

  VLASTA_FORMULA Pair flow_at_node(const double* plane, int ring, int row) const {
    const double* at = plane + (row * grid.radii + ring);
    return {at[0], at[layers * grid.plane()]};
  }

  /// Cubic both ways: a linear one errs in the flow's gradient, and so compresses the plane by as
  /// much as the waves transport. `radial` lies between the walls.
  VLASTA_FORMULA Pair flow_at(const double* plane, double radial, double poloidal) const {
    constexpr int taps = 4;
    poloidal = in_one_turn(poloidal);
    const Foot ring = clamped_foot<taps>(radial, grid.radii);
    const int row = static_cast<int>(poloidal);
    double across[taps];
    double around[taps];
    lagrange_weights<taps, 1>(ring.fraction, across);
    lagrange_weights<taps, 1>(poloidal - row, around);
    double sums[2][taps] = {};
    VLASTA_UNROLL
    for (int step = 0; step < taps; ++step) {
      int at = row + step - 1;
      at += at < 0 ? grid.angles : (at < grid.angles ? 0 : -grid.angles);
      VLASTA_UNROLL
      for (int tap = 0; tap < taps; ++tap) {
        const Pair node = flow_at_node(plane + tap, ring.cell - 1, at);
        sums[0][tap] += around[step] * node.radial;
        sums[1][tap] += around[step] * node.poloidal;
      }
    }
    const auto across_of = [&](const double* sum) {
      return (across[0] * sum[0] + across[2] * sum[2]) + (across[1] * sum[1] + across[3] * sum[3]);
    };
    return {across_of(sums[0]), across_of(sums[1])};
  }

  VLASTA_FORMULA Pair step_round(const double* plane, int ring, int row) const {
    const Pair first = flow_at_node(plane, ring, row);
    const double middle = between_walls(ring - 0.5 * cells * first.radial);
    const Pair second =
        flow_at(plane, middle, row - 0.5 * turns * first.poloidal / grid.radius(ring));
    return {ring - cells * second.radial, row - turns * second.poloidal / grid.radius(middle)};
  }

  /// In Cartesian axes whose first points at the node.
  VLASTA_FORMULA Pair step_straight(const double* plane, int ring, int row) const {
    const auto polar = [&](double x, double y) {
      return Pair{std::sqrt(x * x + y * y), row + std::atan2(y, x) / grid.angle_step()};
    };
    const Pair first = flow_at_node(plane, ring, row);
    const double x = ring - 0.5 * cells * first.radial;
    const double y = -0.5 * cells * first.poloidal;
    const Pair middle = polar(x, y);
    const Pair second = flow_at(plane, between_walls(middle.radial), middle.poloidal);
    const double cosine = middle.radial > 0 ? x / middle.radial : 1;
    const double sine = middle.radial > 0 ? y / middle.radial : 0;
    return polar(ring - cells * (cosine * second.radial - sine * second.poloidal),
                 -cells * (sine * second.radial + cosine * second.poloidal));
  }
};

/// The feet of a space block, for all the planes that share its flow.
struct DisplacePolar {
  static constexpr const char* name = "displacement_polar";
  TraceFeet trace;

  double bytes() const { return 96.0 * static_cast<double>(trace.nodes()); }

  template <class Device>
  void run(Device& device, In flow, Out feet) const {
    for_each(device, trace.layers * trace.rows.size(), trace.grid.radii,
             trace.on(flow.data(), feet.data()));
  }
};

}  // namespace vlasta::inline codelets
