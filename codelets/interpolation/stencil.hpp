#pragma once

#include "codelets/common/portable.hpp"
#include "codelets/displacement/foot.hpp"
#include "codelets/interpolation/scheme.hpp"

namespace vlasta::inline codelets {

/// The weights of the polynomial through `Nodes` unit-spaced nodes, at `t` from node `Origin`.
template <int Nodes, int Origin, class Value>
VLASTA_FORMULA void lagrange_weights(std::type_identity_t<Value> t, Value* weights) {
  Value below = 1 - Value{};
  VLASTA_UNROLL
  for (int node = 0; node < Nodes; ++node) {
    double denominator = 1;
    VLASTA_UNROLL
    for (int other = 0; other < Nodes; ++other) denominator *= other == node ? 1 : node - other;
    weights[node] = below * (1 / denominator);
    below *= t - 1.0 * (node - Origin);
  }
  Value above = 1 - Value{};
  VLASTA_UNROLL
  for (int node = Nodes - 1; node >= 0; --node) {
    weights[node] *= above;
    above *= t - 1.0 * (node - Origin);
  }
}

template <class Value>
VLASTA_FORMULA void hermite5_weights(std::type_identity_t<Value> t, Value* weights) {
  Value left[5];
  Value right[5];
  lagrange_weights<5, 2>(t, left);
  lagrange_weights<5, 1>(t, right);
  VLASTA_UNROLL
  for (int tap = 0; tap < 6; ++tap) {
    weights[tap] =
        (tap < 5 ? (1 - t) * left[tap] : Value{}) + (tap > 0 ? t * right[tap - 1] : Value{});
  }
}

/// The B-splines of degree `Taps - 1` that do not vanish in a cell, by de Boor's recurrence.
template <int Taps, class Value>
VLASTA_FORMULA void b_spline_weights(std::type_identity_t<Value> t, Value* weights) {
  weights[0] = 1 - Value{};
  VLASTA_UNROLL
  for (int degree = 1; degree < Taps; ++degree) {
    Value carried{};
    VLASTA_UNROLL
    for (int tap = 0; tap < degree; ++tap) {
      const Value share = weights[tap] * ((tap + 1.0 - t) * (1.0 / degree));
      const Value rest = weights[tap] - share;
      weights[tap] = carried + share;
      carried = rest;
    }
    weights[degree] = carried;
  }
}

/// `coefficient(k)` is the one under tap k.
template <int Taps, class Weight, class Coefficient>
VLASTA_FORMULA auto weighted_sum(const Weight (&weight)[Taps], const Coefficient& coefficient) {
  auto sum = weight[0] * coefficient(0);
  VLASTA_UNROLL
  for (int turn = 1; turn < Taps; ++turn) {
    // Floats go from both ends inwards, so that only the last terms round at full size. A
    // constant then stays constant, where it would wander by tens of roundings.
    const int inwards = turn % 2 == 0 ? turn / 2 : Taps - 1 - turn / 2;
    const int tap = std::is_same_v<ScalarOf<Weight>, float> ? inwards : turn;
    sum = sum + weight[tap] * coefficient(tap);
  }
  return sum;
}

/// The shifted line at node i is the sum over k of weight[k] * coefficient(i + offset + k).
template <int Taps, class Weight = double>
struct Stencil {
  static constexpr int taps = Taps;
  int offset;
  Weight weight[Taps];

  static VLASTA_FORMULA Stencil at(Interpolation scheme, Foot foot);

  template <class Coefficient>
  VLASTA_FORMULA auto apply(const Coefficient& coefficient) const {
    return weighted_sum(weight, coefficient);
  }

  /// What it puts beyond the ends of an ExtendedLine that spill.
  template <class Line>
  VLASTA_FORMULA auto outflow(const Line& line) const {
    return line.outflow(offset, Taps, [&](int tap) { return weight[tap]; });
  }
};

/// A drift uses the same weights at every step, so a sum that missed 1 by a rounding would make the
/// mass creep. On a common grid, of 2⁻⁵¹ for doubles and 2⁻²⁴ for floats, they add up exactly.
template <int Taps, class Real = double, class Value>
VLASTA_FORMULA void make_sum_one(Value* weights) {
  constexpr double rounder = std::is_same_v<Real, float> ? 0x3p27 : 3;
  Value rest = 1 - Value{};
  VLASTA_UNROLL
  for (int tap = 0; tap < Taps; ++tap) {
    if (tap == Taps / 2) continue;
    weights[tap] = (weights[tap] + rounder) - rounder;
    rest -= weights[tap];
  }
  weights[Taps / 2] = rest;
}

template <int Taps>
VLASTA_FORMULA int first_tap(Foot foot) {
  return foot.cell - (Taps / 2 - 1);
}

/// For one fraction of a cell, or a vector of them.
template <int Taps, class Real, class Value>
VLASTA_FORMULA void weigh_taps(Interpolation scheme, const Value& fraction, Value* weights) {
  if (Taps <= 6 && scheme <= Interpolation::spline5) {
    b_spline_weights<Taps>(fraction, weights);
  } else if (Taps == 6 && scheme == Interpolation::hermite5) {
    if constexpr (Taps == 6) hermite5_weights(fraction, weights);
  } else {
    lagrange_weights<Taps, Taps / 2 - 1>(fraction, weights);
  }
  make_sum_one<Taps, Real>(weights);
}

template <int Taps, class Real = double>
VLASTA_FORMULA Stencil<Taps, Real> make_stencil(Interpolation scheme, Foot foot) {
  double weights[Taps];
  weigh_taps<Taps, Real>(scheme, foot.fraction, weights);
  Stencil<Taps, Real> stencil;
  stencil.offset = first_tap<Taps>(foot);
  VLASTA_UNROLL
  for (int tap = 0; tap < Taps; ++tap) stencil.weight[tap] = static_cast<Real>(weights[tap]);
  return stencil;
}

template <int Taps, class Weight>
VLASTA_FORMULA Stencil<Taps, Weight> Stencil<Taps, Weight>::at(Interpolation scheme, Foot foot) {
  return make_stencil<Taps, Weight>(scheme, foot);
}

}  // namespace vlasta::inline codelets
