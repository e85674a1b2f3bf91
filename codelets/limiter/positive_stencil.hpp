#pragma once

#include "codelets/interpolation/stencil.hpp"

namespace vlasta::inline codelets {

/// A shift that keeps a line non-negative and keeps its sum. It is linear interpolation, plus the
/// fluxes between neighbours that raise it to the scheme's own order. No flux may take more than
/// half of what the linear interpolation gives a node, which binds only where neighbours differ
/// several times over.
///
/// Linear interpolation takes `LinearTaps` of the scheme's `Taps` coefficients: 2, or all of a
/// spline's. Like a Stencil, it makes each node from `taps` coefficients that start at `offset`.
template <int Taps, int LinearTaps, class Weight = double>
struct PositiveStencil {
  /// A node needs its neighbours' linear values too.
  static constexpr int margin = LinearTaps == Taps ? 1 : 0;
  static constexpr int taps = Taps + 2 * margin;
  static constexpr int first_linear_tap = (Taps - LinearTaps) / 2;

  int offset;
  Weight half[LinearTaps];
  Weight flux[Taps - 1];

  static VLASTA_FORMULA PositiveStencil at(Interpolation scheme, Foot foot) {
    const Stencil<Taps> exact = make_stencil<Taps>(scheme, foot);
    double at_node[LinearTaps];
    b_spline_weights<LinearTaps>(0, at_node);
    double linear[LinearTaps];
    VLASTA_UNROLL
    for (int tap = 0; tap < LinearTaps; ++tap)
      linear[tap] =
          (1 - foot.fraction) * at_node[tap] + (tap > 0 ? foot.fraction * at_node[tap - 1] : 0);
    make_sum_one<LinearTaps, Weight>(linear);

    PositiveStencil stencil;
    stencil.offset = exact.offset - margin;
    double carried = 0;
    VLASTA_UNROLL
    for (int tap = 0; tap < Taps; ++tap) {
      carried -= exact.weight[tap];
      if (const int index = tap - first_linear_tap; index >= 0 && index < LinearTaps) {
        stencil.half[index] = static_cast<Weight>(linear[index] / 2);
        carried += linear[index];
      }
      if (tap < Taps - 1) stencil.flux[tap] = static_cast<Weight>(carried);
    }
    return stencil;
  }

  /// Half the linear value of the node `node` after the one whose coefficients are given.
  template <class Coefficient>
  VLASTA_FORMULA auto half_at(const Coefficient& coefficient, int node) const {
    const auto value = weighted_sum(
        half, [&](int tap) { return coefficient(node + margin + first_linear_tap + tap); });
    return larger(value, decltype(value){});
  }

  /// What moves from that node to the one before it.
  template <class Coefficient, class Value>
  VLASTA_FORMULA Value flux_at(const Coefficient& coefficient, int node, const Value& half_before,
                               const Value& half_here) const {
    const Value wanted =
        weighted_sum(flux, [&](int tap) { return coefficient(node + margin + tap); });
    return smaller(larger(wanted, -half_before), half_here);
  }

  /// Neither bracket can round to below zero.
  template <class Value>
  static VLASTA_FORMULA Value result(const Value& half_here, const Value& given,
                                     const Value& taken) {
    return (half_here - given) + (half_here + taken);
  }

  template <class Coefficient>
  VLASTA_FORMULA auto apply(const Coefficient& coefficient) const {
    const auto here = half_at(coefficient, 0);
    return result(here, flux_at(coefficient, 0, half_at(coefficient, -1), here),
                  flux_at(coefficient, 1, here, half_at(coefficient, 1)));
  }

  /// What it puts beyond the ends of an ExtendedLine that spill.
  template <class Line>
  VLASTA_FORMULA auto outflow(const Line& line) const {
    auto lost = line.outflow(offset + margin + first_linear_tap, LinearTaps,
                             [&](int tap) { return half[tap] + half[tap]; });
    for (int end = line.axis.spills_low ? 0 : 1; end < (line.axis.spills_high ? 2 : 1); ++end) {
      // All that the flux before the first node, or after the last, is made of.
      decltype(lost) near[taps];
      for (int tap = 0; tap < taps; ++tap) near[tap] = line(end * line.axis.points + offset + tap);
      const auto coefficient = [&](int tap) { return near[tap]; };
      const auto moved = flux_at(coefficient, 0, half_at(coefficient, -1), half_at(coefficient, 0));
      lost = end == 0 ? lost + moved : lost - moved;
    }
    return lost;
  }
};

/// Calls `action.operator()<Kind, Bands>()` with the Stencil or PositiveStencil of a scheme.
template <class Real, class Action>
void with_stencil(Interpolation scheme, bool positive, const Action& action) {
  with_taps_and_bands(scheme, [&]<int Taps, int Bands>() {
    if (!positive) return action.template operator()<Stencil<Taps, Real>, Bands>();
    action.template operator()<PositiveStencil<Taps, 2 * Bands + 2, Real>, Bands>();
  });
}

}  // namespace vlasta::inline codelets
