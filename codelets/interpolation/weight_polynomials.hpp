#pragma once

#include "codelets/common/portable.hpp"
#include "codelets/interpolation/scheme.hpp"

namespace vlasta::inline codelets {

/// The weights of a scheme of up to six taps, as polynomials in the distance from the middle of the
/// cell. Where each point has a foot of its own, these take a third of the work of `make_stencil`.
struct WeightPolynomials {
  static constexpr int taps = 6;

  /// Splines hardly damp the shortest waves in a small shift. This gives them `damping` times what
  /// `lagrange5` has, through a fifth difference, which keeps four moments.
  explicit WeightPolynomials(Interpolation scheme, double damping = 0);

  /// For the nodes from two before the cell's first.
  template <class Value>
  VLASTA_FORMULA void weigh(const Value& fraction, Value (&weights)[taps]) const {
    const Value u = fraction - 0.5;
    const Value square = u * u;
    // The last pair makes the sum 1.
    Value rest = 0.5 - Value{};
    VLASTA_UNROLL
    for (int tap = 0; tap < taps / 2; ++tap) {
      const auto in_squares = [&](const double* terms) {
        return (terms[2] * square + terms[1]) * square + terms[0];
      };
      const Value even = tap + 1 < taps / 2 ? in_squares(even_[tap]) : rest;
      const Value odd = in_squares(odd_[tap]);
      rest -= even;
      weights[tap] = even + u * odd;
      weights[taps - 1 - tap] = even - u * odd;
    }
  }

 private:
  double even_[taps / 2][3] = {};
  double odd_[taps / 2][3] = {};
};

}  // namespace vlasta::inline codelets
