#pragma once

#include <cmath>

#include "codelets/common/for_each.hpp"
#include "codelets/polar/plane_flow.hpp"
#include "runtime/access.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

struct FootRule {
  bool stops_at_walls = false;
  /// Runge and Kutta's, near the centre of a disc, where the midpoint rule spirals out of a vortex.
  bool takes_four_stages = false;
};

/// Follows the flow back from each node by the midpoint rule. A foot is its position in cells:
/// first an array of the radial ones, then one of the angles, which lie in one turn.
struct TraceFeet {
  /// `own_rows` are those of each layer.
  TraceFeet(const PolarGrid& plane, int layer_count, Range own_rows, double dt, FootRule how)
      : grid(plane),
        layers(layer_count),
        rows(own_rows),
        cells(dt / plane.spacing),
        turns(dt / plane.angle_step()),
        rule(how) {}

  PolarGrid grid;
  int layers;
  Range rows;
  double cells;
  double turns;
  FootRule rule;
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

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t column) const {
    const double* plane = flow + static_cast<int>(line) / rows.size() * grid.plane();
    const int row = rows.begin + static_cast<int>(line) % rows.size();
    const auto ring = static_cast<int>(column);
    double* own = feet + line * grid.radii + column;
    for (std::int64_t part = 0; part < 2; ++part) {
      foresee<Value>(plane + part * layers * grid.plane() + (row + rows_ahead) * grid.radii + ring);
      foresee<Value>(own + part * nodes() + grid.radii);
    }
    // Polar steps are exact for a rotation, and keep a wall's nodes on it. They fail near r = 0.
    if (!grid.is_disc() || 4 * ring >= grid.radii)
      return keep(step_round<Value>(plane, ring, row), own);
    if constexpr (doubles_in<Value> == 1) {
      keep(step_straight(plane, ring, ring == 0 ? 0 : row), own);
    } else {
      for (int lane = 0; lane < doubles_in<Value>; ++lane) (*this)(line, column + lane);
    }
  }

 private:
  static constexpr std::int64_t rows_ahead = 6;

  using Pair = PairOf<double>;

  template <class Value>
  VLASTA_FORMULA void keep(const PairOf<Value>& foot, double* own) const {
    put(own, rule.stops_at_walls ? between_walls(foot.radial) : foot.radial);
    put(own + nodes(), in_one_turn(foot.poloidal));
  }

  template <class Value>
  VLASTA_FORMULA Value between_walls(const Value& place) const {
    return within_ends(place, 0, grid.radii - 1);
  }
  template <class Value>
  VLASTA_FORMULA Value in_one_turn(Value place) const {
    const double turn = grid.angles;
    // A rounding in the count of turns leaves the place a rounding beyond either end.
    place = larger<Value>(Value{}, place - turn * rounded_down<Value>(place * (1 / turn)));
    return place < turn ? place : Value{};
  }

  template <class Value = double>
  VLASTA_FORMULA PairOf<Value> flow_at_node(const double* plane, int ring, int row) const {
    return PlaneFlow{grid, plane, layers * grid.plane()}.at_node<Value>(ring, row);
  }
  template <class Value>
  VLASTA_FORMULA PairOf<Value> flow_at(const double* plane, Value radial, Value poloidal) const {
    return PlaneFlow{grid, plane, layers * grid.plane()}.at<Value>(radial, poloidal);
  }

  template <class Value>
  VLASTA_FORMULA PairOf<Value> step_round(const double* plane, int first_ring, int row) const {
    // These divisions need not wait for the flow.
    const auto turns_at = [&](const Value& node) {
      return turns / (grid.inner_radius + node * grid.spacing);
    };
    const auto ring = counting_from<Value>(first_ring);
    const double angle = row;
    const PairOf<Value> first = flow_at_node<Value>(plane, first_ring, row);
    const Value middle = between_walls<Value>(ring - 0.5 * cells * first.radial);
    const PairOf<Value> second =
        flow_at<Value>(plane, middle, angle - 0.5 * turns_at(ring) * first.poloidal);
    return {ring - cells * second.radial, angle - turns_at(middle) * second.poloidal};
  }

  /// In Cartesian axes whose first points at the node.
  VLASTA_FORMULA Pair step_straight(const double* plane, int ring, int row) const {
    const auto polar = [&](double x, double y) {
      return Pair{std::sqrt(x * x + y * y), row + std::atan2(y, x) / grid.angle_step()};
    };
    Pair speed = flow_at_node(plane, ring, row);
    Pair sum = speed;
    for (int stage = 1; stage < (rule.takes_four_stages ? 4 : 2); ++stage) {
      const double time = stage < 3 ? 0.5 * cells : cells;
      const double x = ring - time * speed.radial;
      const double y = -time * speed.poloidal;
      const Pair place = polar(x, y);
      const Pair there = flow_at(plane, between_walls(place.radial), place.poloidal);
      const double cosine = place.radial > 0 ? x / place.radial : 1;
      const double sine = place.radial > 0 ? y / place.radial : 0;
      speed = {cosine * there.radial - sine * there.poloidal,
               sine * there.radial + cosine * there.poloidal};
      const double weight = stage < 3 ? 2 : 1;
      sum = {sum.radial + weight * speed.radial, sum.poloidal + weight * speed.poloidal};
    }
    if (rule.takes_four_stages) speed = {sum.radial / 6, sum.poloidal / 6};
    return polar(ring - cells * speed.radial, -cells * speed.poloidal);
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
