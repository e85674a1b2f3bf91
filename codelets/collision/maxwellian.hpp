#pragma once

#include <cmath>

#include "codelets/collision/collide.hpp"
#include "runtime/range.hpp"

// These formulas run on a Team, which works on the lines along one velocity axis:
//   Value, Array   one value for each of its space points, and such a value for each of its nodes
//   array(slot)    room for an Array; `slow_array` is for one that is seldom read
//   nodes          the NodeTable of its nodes, which `each` and `each_downwards` visit. Given
//   several
//                  actions, `each` may finish one for all nodes before it starts the next.
//   line(index)    its `read(f, action)` acts on each node once `f` holds it, and `write(f, value)`
//                  stores `value(node)`, perhaps by way of `f`
//   is_split       whether other teams hold the line's other nodes. `sum` adds over them all, and
//                  `from_below` and `from_above` chain the maps of those on one side.
namespace vlasta::inline codelets {

VLASTA_FORMULA double if_less(double left, double right, double then, double otherwise) {
  return left < right ? then : otherwise;
}
VLASTA_FORMULA double magnitude(double value) { return std::fabs(value); }
VLASTA_FORMULA double least(double left, double right) { return left < right ? left : right; }
VLASTA_FORMULA double greatest(double left, double right) { return left > right ? left : right; }
/// Says which product is fused with the sum, where that one's latency counts.
VLASTA_FORMULA double multiply_add(double left, double right, double term) {
  return std::fma(left, right, term);
}

/// Good to six digits.
VLASTA_FORMULA double rough_reciprocal(double value) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(value));
  return value;
#else
  return 1 / value;
#endif
}
/// Good to rounding. A GPU's own division branches, which keeps other work from overlapping it.
VLASTA_FORMULA double reciprocal(double value) {
  const double rough = rough_reciprocal(value);
  const double error = 1 - value * rough;
  return rough + rough * (error + error * error);
}

/// exp(−x) for x ≥ 0, as a power of its Taylor polynomial of odd degree. Far out it is exactly 0.
/// The defaults are within 1e-14 of it.
template <int Degree = 9, int Squarings = 6, class Value>
VLASTA_FORMULA Value decay_by(const Value& x) {
  double terms[Degree + 1] = {1};
  VLASTA_UNROLL
  for (int power = 1; power <= Degree; ++power)
    terms[power] = -terms[power - 1] / (power << Squarings);
  Value result = terms[Degree];
  VLASTA_UNROLL
  for (int power = Degree - 1; power >= 0; --power) result = result * x + terms[power];
  result = greatest(result, 0);
  VLASTA_UNROLL
  for (int squaring = 0; squaring < Squarings; ++squaring) result = result * result;
  return result;
}

/// The integrals of f times 1, v and v² along a line.
template <class Value>
struct LineIntegrals {
  Value of[3] = {};

  VLASTA_FORMULA void add(const NodeTable& nodes, int node, const Value& f) {
    of[0] = of[0] + f * nodes(NodeTable::weight, node);
    of[1] = of[1] + f * nodes(NodeTable::weight_v, node);
    of[2] = of[2] + f * nodes(NodeTable::weight_v2, node);
  }
  /// The same with v − `flow` for v.
  VLASTA_FORMULA LineIntegrals about(const Value& flow) const {
    const Value first = of[1] - flow * of[0];
    return {{of[0], first, of[2] - flow * (of[1] + first)}};
  }
};

/// The integrals of f times 1, vx, vy, vz and v².
inline constexpr int fluid_integrals = max_group_axes + 2;

/// Adds those of some lines along the first axis, of which the last is left in `f`.
template <class Team, class Value = typename Team::Value>
VLASTA_FORMULA void integrate_lines(Team& team, const Collision& collision, Range lines,
                                    typename Team::Array& f, Value (&integrals)[fluid_integrals]) {
  for (int index = lines.begin; index < lines.end; ++index) {
    LineIntegrals<Value> along;
    team.line(index).read(f, [&](int node) { along.add(team.nodes, node, f[node]); });
    if (collision.dimensions == 1) team.sum(along.of);
    const Value(&sums)[3] = along.of;
    double weight = 1;
    double velocities[max_group_axes] = {};
    VLASTA_UNROLL
    for (int axis = 1; axis < max_group_axes; ++axis) {
      if (axis >= collision.dimensions) continue;
      const NodeTable nodes = collision.axes[axis].nodes(collision.tables);
      const int node = collision.node_of_line(axis, index);
      weight *= nodes(NodeTable::weight, node);
      velocities[axis] = nodes(NodeTable::velocity, node);
    }
    const double across = velocities[1] * velocities[1] + velocities[2] * velocities[2];
    integrals[0] = integrals[0] + sums[0] * weight;
    integrals[1] = integrals[1] + sums[1] * weight;
    integrals[2] = integrals[2] + sums[0] * (weight * velocities[1]);
    integrals[3] = integrals[3] + sums[0] * (weight * velocities[2]);
    integrals[4] = integrals[4] + (sums[2] + sums[0] * across) * weight;
  }
  if (collision.dimensions > 1) team.sum(integrals);
}

/// The Maxwellian that f relaxes to, as one axis sees it. Temperatures are in units of v².
template <class Value>
struct Fluid {
  Value density;
  Value flow;
  Value temperature;
  /// exp(−ν dt). It is 1 where there is no such Maxwellian on the grid, as in a vacuum.
  Value decay;

  VLASTA_FORMULA Fluid(const Collision& collision, int along,
                       const Value (&integrals)[fluid_integrals], const Value& frequency)
      : density(integrals[0]), flow(0) {
    const Value inverse = reciprocal(density);
    Value valid = if_less(0, density, 1, 0);
    Value spread = integrals[fluid_integrals - 1] * inverse;
    double widest = 0;
    VLASTA_UNROLL
    for (int index = 0; index < max_group_axes; ++index) {
      if (index >= collision.dimensions) continue;
      const CollisionAxis& axis = collision.axes[index];
      const Value mean = integrals[1 + index] * inverse;
      valid = if_less(axis.lowest, mean, if_less(mean, axis.highest, valid, 0), 0);
      spread = spread - mean * mean;
      widest = std::max(widest, axis.highest - axis.lowest);
      if (index == along) flow = mean;
    }
    spread = spread * (1.0 / collision.dimensions);
    const double hottest = widest * widest / 4;
    valid = if_less(1e-12 * hottest, spread, if_less(spread, hottest, valid, 0), 0);
    flow = if_less(0, valid, flow, collision.axes[along].lowest);
    temperature = if_less(0, valid, spread, hottest);
    // Past 36, nothing is left of the old f.
    decay = decay_by(if_less(0, valid, least(frequency * collision.dt, 36), 0));
  }
};

/// A bell about the flow times a parabola, which can take any mass, momentum and energy on the
/// nodes of an axis.
template <class Value>
class MomentFit {
 public:
  struct Parabola {
    Value term[3];
    VLASTA_FORMULA Value operator()(const Value& x) const {
      return (term[2] * x + term[1]) * x + term[0];
    }
  };

  /// Fills `bell` with `shape` of the Maxwellian's exponent.
  template <class Team, class Bell, class Shape>
  VLASTA_FORMULA MomentFit(Team& team, const Fluid<Value>& fluid, Bell& bell, const Shape& shape)
      : flow_(fluid.flow) {
    const Value sharpness = 0.5 * reciprocal(fluid.temperature);
    Value sums[5] = {};
    team.each([&](int node) {
      const Value x = offset(team.nodes, node);
      const Value square = x * x;
      const Value height = shape(square * least(sharpness, team.nodes(NodeTable::sharpest, node)));
      bell[node] = height;
      const Value share = height * team.nodes(NodeTable::weight, node);
      const Value second = share * square;
      sums[0] = sums[0] + share;
      sums[1] = sums[1] + share * x;
      sums[2] = sums[2] + second;
      sums[3] = sums[3] + second * x;
      sums[4] = sums[4] + second * square;
    });
    team.sum(sums);
    inverse_[0] = reciprocal(sums[0]);
    mean_ = sums[1] * inverse_[0];
    square_ = sums[2] * inverse_[0];
    inverse_[1] = reciprocal(sums[2] - mean_ * sums[1]);
    const Value mixed = sums[3] - mean_ * sums[2];
    skew_ = mixed * inverse_[1];
    inverse_[2] = reciprocal(sums[4] - square_ * sums[2] - skew_ * mixed);
  }

  VLASTA_FORMULA Value offset(const NodeTable& nodes, int node) const {
    return nodes(NodeTable::velocity, node) - flow_;
  }

  /// The parabola in the offset that gives these integrals of 1, the offset and its square.
  VLASTA_FORMULA Parabola with(const Value (&moments)[3]) const {
    const Value first = moments[1] - mean_ * moments[0];
    const Value quadratic = (moments[2] - square_ * moments[0] - skew_ * first) * inverse_[2];
    const Value linear = first * inverse_[1] - skew_ * quadratic;
    return {{moments[0] * inverse_[0] - mean_ * linear - square_ * quadratic, linear, quadratic}};
  }

 private:
  Value flow_;
  // The normal equations, as L D Lᵀ.
  Value mean_;
  Value square_;
  Value skew_;
  Value inverse_[3];
};

}  // namespace vlasta::inline codelets
