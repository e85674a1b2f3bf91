#pragma once

#include <cmath>

#include "codelets/common/for_each.hpp"
#include "codelets/polar/grid.hpp"
#include "codelets/polar/nodes.hpp"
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

  template <class Value>
  struct PairOf {
    Value radial;
    Value poloidal;
  };
  using Pair = PairOf<double>;

  template <class Value>
  VLASTA_FORMULA void keep(const PairOf<Value>& foot, double* own) const {
    put(own, stops_at_walls ? between_walls(foot.radial) : foot.radial);
    put(own + nodes(), in_one_turn(foot.poloidal));
  }

  /// What is not a number goes to `low`.
  template <class Value>
  static VLASTA_FORMULA Value within(const Value& place, double low, double high) {
    return smaller<Value>(larger<Value>(low - Value{}, place), high - Value{});
  }
  template <class Value>
  VLASTA_FORMULA Value between_walls(const Value& place) const {
    return within(place, 0, grid.radii - 1);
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
    const double* at = plane + (row * grid.radii + ring);
    return {fetch<Value>(at), fetch<Value>(at + layers * grid.plane())};
  }

  /// Of the cubic through the nodes -1 to 2.
  template <class Value>
  static VLASTA_FORMULA void weigh_cubic(const Value& t, Value (&weights)[4]) {
    const Value inner = t * (t - 1) * (1.0 / 6);
    const Value outer = (t + 1) * (t - 2) * 0.5;
    weights[0] = inner * (2 - t);
    weights[1] = outer * (t - 1);
    weights[2] = -outer * t;
    weights[3] = inner * (t + 1);
  }

  /// Cubic both ways: a linear one errs in the flow's gradient, and so compresses the plane by as
  /// much as the waves transport. `radial` lies between the walls.
  template <class Value>
  VLASTA_FORMULA PairOf<Value> flow_at(const double* plane, Value radial, Value poloidal) const {
    constexpr int taps = 4;
    poloidal = within(poloidal, -0x1p30, 0x1p30);
    const Value ring = within(rounded_down(radial), 1, grid.radii - 3);
    const Value row = rounded_down(poloidal);
    Value across[taps];
    Value around[taps];
    weigh_cubic<Value>(radial - ring, across);
    weigh_cubic<Value>(poloidal - row, around);
    Value sums[2][taps] = {};
    const auto first_node = [&](int step, int lane) {
      return wrap(whole_in(row, lane) + step - 1, grid.angles) * grid.radii + whole_in(ring, lane) -
             1;
    };
    const auto add_row = [&](int step, const auto& load) {
      VLASTA_UNROLL
      for (int tap = 0; tap < taps; ++tap) {
        sums[0][tap] += around[step] * load(plane + tap);
        sums[1][tap] += around[step] * load(plane + layers * grid.plane() + tap);
      }
    };
    // In a smooth flow, the stencils of a vector's lanes mostly follow each other.
    if (counts_up<Value>(row * (1.0 * grid.radii) + ring)) {
      VLASTA_UNROLL
      for (int step = 0; step < taps; ++step) {
        const int first = first_node(step, 0);
        add_row(step, [&](const double* values) { return fetch<Value>(values + first); });
      }
    } else {
      VLASTA_UNROLL
      for (int step = 0; step < taps; ++step) {
        int first[doubles_in<Value>];
        for (int lane = 0; lane < doubles_in<Value>; ++lane) first[lane] = first_node(step, lane);
        add_row(step, [&](const double* values) {
          return from_lanes<Value>([&](int lane) { return values[first[lane]]; });
        });
      }
    }
    const auto across_of = [&](const Value* sum) {
      return (across[0] * sum[0] + across[2] * sum[2]) + (across[1] * sum[1] + across[3] * sum[3]);
    };
    return {across_of(sums[0]), across_of(sums[1])};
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
