#pragma once

#include "codelets/interpolation/stencil.hpp"
#include "codelets/spline/cut_line.hpp"
#include "codelets/spline/solve.hpp"
#include "codelets/spline/swept_axis.hpp"

#ifdef __CUDA_ARCH__
#define VLASTA_ROLLED _Pragma("unroll 1")
#else
#define VLASTA_ROLLED
#endif

namespace vlasta::inline codelets {

template <int Bands, class Real>
using SplineStencil = Stencil<2 * Bands + 2, Real>;

template <int Bands, class Real>
VLASTA_FORMULA SplineStencil<Bands, Real> spline_stencil(const SweptAxis& axis, double cells) {
  return axis.stencil<2 * Bands + 2, Real>(
      Bands == 1 ? Interpolation::spline3 : Interpolation::spline5, cells);
}

/// The whole cells of a stencil's shift.
template <int Taps, class Real>
VLASTA_FORMULA int cells_of(const Stencil<Taps, Real>& stencil) {
  return stencil.offset - first_tap<Taps>({});
}

/// All that the rest of a line needs to know of some consecutive nodes: the last results of the
/// spline's recurrence, run through them from rest in each direction.
template <int Bands, class Real>
struct DecayingSums {
  Real upwards[Bands] = {};
  /// One more, since the stencil of a cell is not centred on a node.
  Real downwards[Bands + 1] = {};
};

/// What lies on both sides of a piece, from the `sums_of(index)` of the pieces within reach.
template <int Bands, class Real, class SumsOf>
VLASTA_FORMULA DecayingSums<Bands, Real> sums_around(const CutLine<Bands, Real>& line, int piece,
                                                     const SumsOf& sums_of) {
  DecayingSums<Bands, Real> around;
  // With no branch in it, the loads of all steps overlap.
  const auto pass_through = [&]<int Count>(int other, bool exists, const Real(&own)[Count],
                                           Real(&sums)[Count]) {
    const auto& decay = line.decay[other == line.pieces - 1 ? 1 : 0];
    Real state[Bands];
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) state[band] = sums[band];
    VLASTA_UNROLL
    for (int back = 0; back < Count; ++back) {
      Real sum = own[back];
      VLASTA_UNROLL
      for (int band = 0; band < Bands; ++band) sum += decay[back][band] * state[band];
      sums[back] = line.periodic || exists ? sum : 0;
    }
  };
  int below = piece - line.wrapped_depth;
  int above = piece + line.wrapped_depth;
  if (below < 0) below += line.pieces;
  if (above >= line.pieces) above -= line.pieces;
  const auto come_closer = [&](int distance) {
    pass_through(below, distance <= piece, sums_of(below).upwards, around.upwards);
    pass_through(above, piece + distance < line.pieces, sums_of(above).downwards, around.downwards);
    below = below + 1 == line.pieces ? 0 : below + 1;
    above = (above == 0 ? line.pieces : above) - 1;
  };
  constexpr int least_depth = CutLine<Bands, Real>::least_depth;
  VLASTA_ROLLED
  for (int distance = line.depth; distance > least_depth; --distance) come_closer(distance);
  VLASTA_UNROLL
  for (int distance = least_depth; distance > 0; --distance) come_closer(distance);
  return around;
}

/// Pieces leave the pivot out of their coefficients, where it would lengthen the recurrence.
template <int Bands, class Real, class Coefficient>
VLASTA_FORMULA Real evaluate(const CutLine<Bands, Real>& line,
                             const SplineStencil<Bands, Real>& stencil,
                             const Coefficient& coefficient) {
  return SplineRecurrence<Bands, Real>::over_pivot(stencil.apply(coefficient), line.row);
}

/// The coefficients under the stencil of a piece's first or last cell, but for the innermost. The
/// outermost is first.
template <int Bands, class Real>
struct PieceEnd {
  Real coefficients[2 * Bands + 1];

  /// Where this is an open end, calls `take(distance, value)` for so many cells beyond it. Returns
  /// the sum over all cells further out.
  template <bool High, class Take>
  VLASTA_FORMULA Real extend(const CutLine<Bands, Real>& line,
                             const SplineStencil<Bands, Real>& stencil, int cells,
                             const Take& take) const {
    constexpr int taps = 2 * Bands + 2;
    Real window[taps];
    SplineRecurrence<Bands, Real> decay;
    VLASTA_UNROLL
    for (int tap = 0; tap < taps - 1; ++tap) window[tap + 1] = coefficients[tap];
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) decay.recent[band] = coefficients[band];
    const auto under = [&](int tap) { return window[High ? taps - 1 - tap : tap]; };
    window[0] = decay.backwards(0, line.row);
    VLASTA_ROLLED
    for (int distance = 1; distance <= cells; ++distance) {
      take(distance, evaluate(line, stencil, under));
      VLASTA_UNROLL
      for (int tap = taps - 1; tap > 0; --tap) window[tap] = window[tap - 1];
      window[0] = decay.backwards(0, line.row);
    }
    // Over the cells that are left, a tap meets its coefficient and all those further out.
    Real sum = weighted_sum(line.tail, [&](int band) { return window[band]; });
    VLASTA_UNROLL
    for (Real& coefficient : window) coefficient = sum += coefficient;
    return evaluate(line, stencil, under);
  }
};

template <int Bands, class Real>
struct PieceEnds {
  PieceEnd<Bands, Real> low;
  PieceEnd<Bands, Real> high;

  /// Where a piece ends an open line, calls `take(node, value)` for the nodes whose feet lie beyond
  /// it, up to that end of the axis. Returns what spills further out still.
  template <class Take>
  VLASTA_FORMULA Real go_beyond(const SweptAxis& axis, const CutLine<Bands, Real>& line, int piece,
                                const SplineStencil<Bands, Real>& stencil, const Take& take) const {
    const int first = piece * piece_nodes - cells_of(stencil);
    const int last = first + piece_nodes - 1;
    Real lost = 0;
    if (!line.periodic && piece == 0) {
      const Real rest = low.template extend<false>(
          line, stencil, first, [&](int distance, Real value) { take(first - distance, value); });
      if (axis.spills_low) lost += rest;
    }
    if (!line.periodic && piece == line.pieces - 1) {
      const Real rest = high.template extend<true>(
          line, stencil, axis.points - 1 - last,
          [&](int distance, Real value) { take(last + distance, value); });
      if (axis.spills_high) lost += rest;
    }
    return lost;
  }
};

/// Consecutive nodes of a CutLine, few enough for registers.
template <int Bands, class Real>
struct LinePiece {
  using Line = CutLine<Bands, Real>;
  using Sums = DecayingSums<Bands, Real>;
  using Ends = PieceEnds<Bands, Real>;

  /// Left undefined, they would hold registers throughout any loop that fills them on a condition.
  Real values[piece_nodes] = {};

  /// Of the first `nodes` values. The others may be anything, and become zero.
  VLASTA_FORMULA Sums sums(const Line& line, int nodes) {
    SplineRecurrence<Bands, Real> upwards;
    if (nodes == piece_nodes) {
      VLASTA_UNROLL
      for (const Real value : values) upwards.advance(value, line.row.lower);
    } else {
      VLASTA_UNROLL
      for (int node = 0; node < piece_nodes; ++node) {
        if (node < nodes) upwards.advance(values[node], line.row.lower);
        if (node >= nodes) values[node] = 0;
      }
    }
    Sums own;
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) own.upwards[band] = upwards.recent[band];
    SplineRecurrence<Bands, Real> downwards;
    VLASTA_UNROLL
    for (int node = piece_nodes - 1; node >= 0; --node) {
      const Real sum = downwards.backwards(values[node], line.row);
      if (node <= Bands) own.downwards[node] = sum;
    }
    return own;
  }

  /// After `sums`, replaces each value by the spline's in the cell that starts at its node. The
  /// stencil's offset is left to the caller.
  VLASTA_FORMULA Ends interpolate(const Line& line, int nodes, const Sums& around,
                                  const SplineStencil<Bands, Real>& stencil) {
    // Entry `Bands + i` belongs to node i, and is in turn its value, that after the elimination,
    // and its coefficient.
    constexpr int size = piece_nodes + 2 * Bands + 1;
    Real work[size];
    continue_line(line, nodes, around, work + Bands);

    SplineRecurrence<Bands, Real> elimination;
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) {
      work[Bands - 1 - band] = elimination.recent[band] = around.upwards[band];
    }
    VLASTA_UNROLL
    for (int at = Bands; at < size; ++at) work[at] = elimination.advance(work[at], line.row.lower);

    SplineRecurrence<Bands, Real> substitution;
    VLASTA_UNROLL
    for (int band = 0; band < Bands; ++band) {
      substitution.recent[band] =
          weighted_sum(line.closure[band], [&](int back) { return work[size - 1 - back]; });
    }
    VLASTA_UNROLL
    for (int at = size - 1; at >= 0; --at) {
      work[at] = substitution.backwards(work[at], line.row);
      if (at < piece_nodes)
        values[at] = evaluate(line, stencil, [&](int tap) { return work[at + tap]; });
    }
    Ends ends;
    VLASTA_UNROLL
    for (int depth = 0; depth <= 2 * Bands; ++depth) {
      ends.low.coefficients[depth] = work[depth];
      ends.high.coefficients[depth] = work[size - 1 - depth];
    }
    return ends;
  }

 private:
  /// The values, then a few that have the same sums downwards as the whole rest of the line.
  VLASTA_FORMULA void continue_line(const Line& line, int nodes, const Sums& around,
                                    Real* longer) const {
    VLASTA_UNROLL
    for (int node = 0; node < piece_nodes; ++node) longer[node] = values[node];
    Real* rest = longer + piece_nodes;
    VLASTA_UNROLL
    for (int next = 0; next <= Bands; ++next) {
      rest[next] = around.downwards[next];
      VLASTA_UNROLL
      for (int band = 0; next + band < Bands; ++band)
        rest[next] += line.row.upper[band] * around.downwards[next + 1 + band];
    }
    if (nodes == piece_nodes) return;
    // Registers have no index, so each slot looks for its value.
    VLASTA_UNROLL
    for (int next = 0; next <= Bands; ++next) {
      const Real moved = rest[next];
      rest[next] = 0;
      VLASTA_UNROLL
      for (int start = 1; start < piece_nodes; ++start)
        longer[start + next] = start == nodes ? moved : longer[start + next];
    }
  }
};

}  // namespace vlasta::inline codelets
