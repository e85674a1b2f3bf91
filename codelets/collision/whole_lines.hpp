#pragma once

#include "codelets/collision/bgk.hpp"
#include "codelets/collision/dougherty.hpp"

namespace vlasta::inline codelets {

/// Each is as long as the longest axis.
inline constexpr int whole_line_arrays = 6;

/// A Team that holds whole lines. `Panel` gives it f, as `line(axis, index)`, and its
/// arrays, as `array(slot)`.
template <class Panel>
struct WholeLines {
  using Value = typename Panel::Value;
  using Array = typename Panel::Array;
  using SlowArray = Array;
  static constexpr bool is_split = false;

  struct Line {
    typename Panel::Line values;
    int points;

    template <class Action>
    VLASTA_FORMULA void read(Array f, const Action& action) const {
      for (int node = 0; node < points; ++node) {
        f[node] = values.read(node);
        action(node);
      }
    }
    template <class Action>
    VLASTA_FORMULA void write(Array /*f*/, const Action& value) const {
      for (int node = 0; node < points; ++node) values.write(node, value(node));
    }
  };

  const Panel& panel;
  CollisionAxis axis;
  NodeTable nodes;

  VLASTA_FORMULA WholeLines(const Panel& of_panel, const Collision& collision, int along)
      : panel(of_panel), axis(collision.axes[along]), nodes(axis.nodes(collision.tables)) {}

  VLASTA_FORMULA Array array(int slot) const { return panel.array(slot); }
  VLASTA_FORMULA Array slow_array(int slot) const { return panel.array(slot); }
  VLASTA_FORMULA Line line(int index) const { return {panel.line(axis, index), axis.points}; }
  template <class... Actions>
  VLASTA_FORMULA void each(const Actions&... actions) const {
    for (int node = 0; node < axis.points; ++node) (actions(node), ...);
  }
  template <class Action>
  VLASTA_FORMULA void each_downwards(const Action& action) const {
    for (int node = axis.points - 1; node >= 0; --node) action(node);
  }
  template <class Values>
  VLASTA_FORMULA void sum(Values& /*values*/) const {}
};

/// All the collisions of the space points of a panel.
template <class Panel, class Value = typename Panel::Value>
VLASTA_FORMULA void collide_panel(const Panel& panel, const Collision& collision,
                                  const Value& frequency) {
  WholeLines<Panel> first(panel, collision, 0);
  typename Panel::Array f = panel.array(0);
  Value integrals[fluid_integrals] = {};
  integrate_lines(first, collision, {0, collision.lines(0)}, f, integrals);
  // BGK needs the factors of the other axes before it takes the first.
  for (int axis = collision.dimensions - 1; axis >= 0; --axis) {
    WholeLines<Panel> team(panel, collision, axis);
    const Fluid<Value> fluid(collision, axis, integrals, frequency);
    const Range lines{0, collision.lines(axis)};
    if (collision.kind == CollisionOperator::dougherty) {
      relax_dougherty(team, collision, fluid, lines, f);
    } else if (axis > 0) {
      typename Panel::Array factor = panel.array(1 + axis);
      sample_maxwellian(team, fluid, factor);
    } else {
      relax_bgk(team, collision, fluid, lines, f,
                [&](int other, int node) { return panel.array(1 + other)[node]; });
    }
  }
}

}  // namespace vlasta::inline codelets
