#pragma once

#include "codelets/collision/collide.hpp"
#include "runtime/range.hpp"

// These formulas run on a Team, which works on the lines along one velocity axis:
//   Value, Array    one value for each of its space points, and such a value for each of its nodes
//   array(slot)     room for an Array
//   nodes           the NodeTable of its nodes, which `each` and `each_downwards` visit. Given
//                   several actions, `each` may finish one for all nodes before it starts the next.
//   line(index)     with read(node) and write(node, value)
//   is_split        whether other teams hold the line's other nodes. `sum` adds over them all, and
//                   `from_below` and `from_above` chain the maps of those on one side.
namespace vlasta {

VLASTA_FORMULA double if_less(double left, double right, double then, double otherwise) {
  return left < right ? then : otherwise;
}
template <class Value>
VLASTA_FORMULA Value least(const Value& left, const Value& right) {
  return if_less(left, right, left, right);
}
template <class Value>
VLASTA_FORMULA Value greatest(const Value& left, const Value& right) {
  return if_less(right, left, left, right);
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
  result = greatest<Value>(result, 0);
  VLASTA_UNROLL
  for (int squaring = 0; squaring < Squarings; ++squaring) result = result * result;
  return result;
}

/// Adds `share` times 1, x, x² and so on.
template <class Value, int Count, class Variable>
VLASTA_FORMULA void add_powers(Value (&sums)[Count], Value share, const Variable& x) {
  sums[0] = sums[0] + share;
  VLASTA_UNROLL
  for (int power = 1; power < Count; ++power) {
    sums[power] = sums[power] + share * x;
    share = share * x;
  }
}

/// The integrals of f times 1, vx, vy, vz and v².
inline constexpr int fluid_integrals = max_group_axes + 2;

/// Adds those of some lines along the first axis, of which the last is left in `f`.
template <class Team, class Value = typename Team::Value>
VLASTA_FORMULA void integrate_lines(Team& team, const Collision& collision, Range lines,
                                    typename Team::Array& f, Value (&integrals)[fluid_integrals]) {
  for (int index = lines.begin; index < lines.end; ++index) {
    const auto line = team.line(index);
    Value sums[3] = {};
    team.each([&](int node) { f[node] = line.read(node); },
              [&](int node) {
                add_powers(sums, f[node] * team.nodes(NodeTable::weight, node),
                           team.nodes(NodeTable::velocity, node));
              });
    double weight = 1;
    double velocities[max_group_axes] = {};
    VLASTA_UNROLL
    for (int axis = 1; axis < max_group_axes; ++axis) {
      if (axis >= collision.dimensions) continue;
      const NodeTable nodes = collision.axes[axis].whole(collision.tables);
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
  team.sum(integrals);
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
    const Value inverse = 1 / density;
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
    valid = if_less(1e-30 * hottest, spread, if_less(spread, hottest, valid, 0), 0);
    flow = if_less(0, valid, flow, collision.axes[along].lowest);
    temperature = if_less(0, valid, spread, hottest);
    // Past 36, nothing is left of the old f.
    decay = decay_by(if_less(0, valid, least<Value>(frequency * collision.dt, 36), 0));
  }
};

/// A bell about the flow times a parabola, which can take any mass, momentum and energy on the
/// nodes of an axis. The bell is `decay_by` of a Maxwellian's exponent.
template <class Value, int Degree, int Squarings>
class MomentFit {
 public:
  struct Parabola {
    Value term[3];
    VLASTA_FORMULA Value operator()(const Value& x) const {
      return (term[2] * x + term[1]) * x + term[0];
    }
  };

  /// Shows each node's bell to `keep`.
  template <class Team, class Keep>
  VLASTA_FORMULA MomentFit(Team& team, const Fluid<Value>& fluid, const Keep& keep)
      : flow_(fluid.flow), sharpness_(0.5 / fluid.temperature) {
    Value sums[5] = {};
    team.each([&](int node) {
      const Value height = bell(team.nodes, node);
      keep(node, height);
      add_powers(sums, height * team.nodes(NodeTable::weight, node), offset(team.nodes, node));
    });
    team.sum(sums);
    inverse_[0] = 1 / sums[0];
    mean_ = sums[1] * inverse_[0];
    square_ = sums[2] * inverse_[0];
    inverse_[1] = 1 / (sums[2] - mean_ * sums[1]);
    const Value mixed = sums[3] - mean_ * sums[2];
    skew_ = mixed * inverse_[1];
    inverse_[2] = 1 / (sums[4] - square_ * sums[2] - skew_ * mixed);
  }

  VLASTA_FORMULA Value offset(const NodeTable& nodes, int node) const {
    return nodes(NodeTable::velocity, node) - flow_;
  }
  VLASTA_FORMULA Value bell(const NodeTable& nodes, int node) const {
    const Value x = offset(nodes, node);
    return decay_by<Degree, Squarings>(x * x *
                                       least<Value>(sharpness_, nodes(NodeTable::sharpest, node)));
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
  Value sharpness_;
  // The normal equations, as L D Lᵀ.
  Value mean_;
  Value square_;
  Value skew_;
  Value inverse_[3];
};

}  // namespace vlasta
