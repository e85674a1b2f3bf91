#pragma once

#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {

inline constexpr int piece_nodes = 16;
/// Shorter lines would leave most of a piece empty.
inline constexpr int shortest_cut_line = piece_nodes / 2;

/// A line cut into pieces that are solved side by side. It is taken to have no ends, so one row of
/// factors serves all nodes: a periodic line repeats, and an open one goes on with zeros.
template <int Bands, class Real>
struct CutLine {
  /// Floats have half the digits to forget.
  static constexpr int reach = spline_reach(Bands) * sizeof(Real) / sizeof(double);
  static constexpr int least_depth = divide_up(reach, piece_nodes);

  SplineRowOf<Real> row;
  /// The recurrence's last results after a piece of zeros, from its state before. The first is for
  /// a whole piece, the second for the last.
  Real decay[2][Bands + 1][Bands];
  /// The coefficients that follow the last value, from the last eliminated values.
  Real closure[Bands][Bands];
  /// The sum of all coefficients further out, beyond an open end, from the outermost ones.
  Real tail[Bands];

  int pieces;
  int last_nodes;  ///< An open line fills its last piece with zeros, so there it is whole.
  bool periodic;
  int depth = 0;      ///< The pieces on each side that a piece must hear from.
  int wrapped_depth;  ///< That modulo the pieces.

  CutLine() = default;
  CutLine(int points, bool is_periodic);

  VLASTA_FORMULA int nodes_in(int piece) const {
    return piece == pieces - 1 ? last_nodes : piece_nodes;
  }
};

}  // namespace vlasta::inline codelets
