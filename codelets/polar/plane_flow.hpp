#pragma once

#include "codelets/polar/grid.hpp"
#include "codelets/polar/nodes.hpp"

namespace vlasta::inline codelets {

template <class Value>
struct PairOf {
  Value radial;
  Value poloidal;
};

/// The two components of a flow over one plane. Places are in cells.
struct PlaneFlow {
  const PolarGrid& grid;
  const double* plane;
  std::int64_t to_poloidal;

  template <class Value>
  VLASTA_FORMULA PairOf<Value> at_node(int ring, int row) const {
    const double* at = plane + (row * grid.radii + ring);
    return {fetch<Value>(at), fetch<Value>(at + to_poloidal)};
  }

  /// Cubic both ways: a linear one errs in the flow's gradient, and so compresses the plane by as
  /// much as the waves transport. `radial` lies between the walls. It is faster if the flow
  /// `HasSlack`: a vector's length that may be read on each side of it.
  template <class Value, bool HasSlack = false>
  VLASTA_FORMULA PairOf<Value> at(Value radial, Value poloidal) const {
    poloidal = within_ends(poloidal, -0x1p30, 0x1p30);
    const Value ring = within_ends(rounded_down(radial), 1, grid.radii - 3);
    const Value row = rounded_down(poloidal);
    Value across[taps];
    Value around[taps];
    weigh_cubic<Value>(radial - ring, across);
    weigh_cubic<Value>(poloidal - row, around);
    const auto first_node = [&](int step, int lane) {
      return wrap(whole_in(row, lane) + step - 1, grid.angles) * grid.radii + whole_in(ring, lane) -
             1;
    };
    // `row_at(step)` gives a function that loads that row of the stencils from a plane.
    const auto weigh = [&](const auto& row_at, Value(&results)[2]) {
      Value sums[2][taps] = {};
      VLASTA_UNROLL
      for (int step = 0; step < taps; ++step) {
        const auto load = row_at(step);
        VLASTA_UNROLL
        for (int tap = 0; tap < taps; ++tap) {
          sums[0][tap] += around[step] * load(plane + tap);
          sums[1][tap] += around[step] * load(plane + to_poloidal + tap);
        }
      }
      for (int part = 0; part < 2; ++part) {
        const Value* sum = sums[part];
        results[part] =
            (across[0] * sum[0] + across[2] * sum[2]) + (across[1] * sum[1] + across[3] * sum[3]);
      }
    };
    const auto following = [&](int lane, Value(&results)[2]) {
      weigh(
          [&](int step) {
            return [first = first_node(step, lane) - lane](const double* values) {
              return fetch<Value>(values + first);
            };
          },
          results);
    };
    Value flow[2];
    const Value index = row * (grid.radii + 16.0) + ring;
    if constexpr (HasSlack) {
      by_offsets<Value>(index - counting_from<Value>(0), flow, following);
    } else if (counts_up(index)) {
      following(0, flow);
    } else {
      weigh(
          [&](int step) {
            std::array<int, doubles_in<Value>> first{};
            for (int lane = 0; lane < doubles_in<Value>; ++lane)
              first[lane] = first_node(step, lane);
            return [first](const double* values) {
              return from_lanes<Value>([&](int lane) { return values[first[lane]]; });
            };
          },
          flow);
    }
    return {flow[0], flow[1]};
  }

 private:
  static constexpr int taps = 4;

  /// Of the cubic through the nodes -1 to 2.
  template <class Value>
  static VLASTA_FORMULA void weigh_cubic(const Value& t, Value (&weights)[taps]) {
    const Value inner = t * (t - 1) * (1.0 / 6);
    const Value outer = (t + 1) * (t - 2) * 0.5;
    weights[0] = inner * (2 - t);
    weights[1] = outer * (t - 1);
    weights[2] = -outer * t;
    weights[3] = inner * (t + 1);
  }
};

}  // namespace vlasta::inline codelets
