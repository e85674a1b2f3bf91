#pragma once

#include "codelets/collision/maxwellian.hpp"

namespace vlasta::inline codelets {

/// One axis' factor of the Maxwellian. On the nodes it has exactly unit mass, the flow and the
/// temperature.
template <class Team, class Value = typename Team::Value>
VLASTA_FORMULA void sample_maxwellian(Team& team, const Fluid<Value>& fluid,
                                      typename Team::Array& factor) {
  const MomentFit<Value> fit(team, fluid, factor, [](const Value& x) { return decay_by(x); });
  const auto parabola = fit.with({1, 0, fluid.temperature});
  team.each(
      [&](int node) { factor[node] = factor[node] * parabola(fit.offset(team.nodes, node)); });
}

/// The exact solution of ∂f/∂t = ν (M − f), for lines along the first axis. `others(axis, node)`
/// gives the factors of the other axes. In one dimension `f` already holds the line.
template <class Team, class Others, class Value = typename Team::Value>
VLASTA_FORMULA void relax_bgk(Team& team, const Collision& collision, const Fluid<Value>& fluid,
                              Range lines, typename Team::Array& f, const Others& others) {
  typename Team::Array factor = team.array(1);
  sample_maxwellian(team, fluid, factor);
  for (int index = lines.begin; index < lines.end; ++index) {
    const auto line = team.line(index);
    Value height = (1 - fluid.decay) * fluid.density;
    VLASTA_UNROLL
    for (int axis = 1; axis < max_group_axes; ++axis) {
      if (axis < collision.dimensions)
        height = height * others(axis, collision.node_of_line(axis, index));
    }
    if (collision.dimensions > 1) line.read(f, [](int) {});
    line.write(f, [&](int node) { return fluid.decay * f[node] + height * factor[node]; });
  }
}

}  // namespace vlasta::inline codelets
