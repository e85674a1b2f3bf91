#pragma once

#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {

/// The nodes that a thread has in registers as it marches.
template <int Taps, int Bands, class Real>
struct Window {
  /// A coefficient is known once the values are, this far beyond it.
  static constexpr int lag = spline_reach(Bands) / values_a_double<Real>;
  static constexpr int held = lag + Taps - 1;
  static constexpr int fresh = Bands == 1 || std::is_same_v<Real, float> ? 32 : 16;

  Real values[held + fresh] = {};
  SplineRecurrence<std::max(Bands, 1), Real> elimination;

  /// Moves on by `fresh` nodes, whose values `next(index)` gives.
  template <class Next>
  __device__ void advance(const SplineRowOf<Real>& row, const Next& next) {
    VLASTA_UNROLL
    for (int node = 0; node < held; ++node) values[node] = values[node + fresh];
    VLASTA_UNROLL
    for (int node = held; node < held + fresh; ++node) values[node] = next(node - held);
    VLASTA_UNROLL
    for (int node = held; Bands > 0 && node < held + fresh; ++node)
      values[node] = elimination.forwards(values[node], row);
  }

  /// Calls `take(node, value)` for the stencils that start at the first `fresh` nodes.
  template <class Kind, class Take>
  __device__ void interpolate(const SplineRowOf<Real>& row, const Kind& stencil,
                              const Take& take) const {
    SplineRecurrence<std::max(Bands, 1), Real> substitution;
    Real coefficients[held + fresh];
    VLASTA_UNROLL
    for (int node = held + fresh - 1; node >= 0; --node) {
      coefficients[node] = Bands > 0 ? substitution.backwards(values[node], row) : values[node];
      if (node < fresh)
        take(node, stencil.apply([&](int tap) { return coefficients[node + tap]; }));
    }
  }
};

template <int Bands, class Real>
__device__ SplineRowOf<Real> steady_row_of(const SweptAxis& axis) {
  return Bands > 0 ? *axis.spline.far_from_ends<Real>(1).template rows<Real>()
                   : SplineRowOf<Real>{};
}

}  // namespace vlasta::inline codelets
