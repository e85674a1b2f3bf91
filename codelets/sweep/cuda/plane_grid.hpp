#pragma once

#include <optional>

#include "codelets/spline/cut_line.hpp"
#include "codelets/sweep/cuda/divisor.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// How blocks share the planes of an item, for splines in pieces. Here x runs along the strip's
/// rows and y along another axis, whichever those are. A block takes a band of rows, and the bands
/// of a plane form a cluster if y is shifted. If x is not, the columns are cut into stripes too.
struct PlaneGrid {
  bool shifts_x = false;
  bool shifts_y = false;
  int y_axis = 1;
  int columns = 0;
  int rows = 0;
  int row_step = 0;  ///< In rows of the strip.
  int planes = 0;
  int stripes = 0;
  Divisor bands;
  Divisor width;        ///< Of a stripe.
  Divisor height;       ///< Of a band.
  Divisor band_pieces;  ///< The pieces of a column that a band holds.

  /// For the axes {0, 1}, or any one, in rows of `length` points. Gives a block at most so many
  /// pieces, if that can be done.
  static std::optional<PlaneGrid> cut(const Sweep& sweep, Range axes, int length, int most_pieces);

  VLASTA_FORMULA int row_pieces() const { return divide_up(width.value, piece_nodes); }
  /// The larger of a block's counts, along x and along y.
  int pieces() const {
    return std::max(row_pieces() * height.value, band_pieces.value * width.value);
  }
  VLASTA_FORMULA int cluster() const { return shifts_y ? bands.value : 1; }
  /// The rows that a block may read or write.
  VLASTA_FORMULA int rows_in_reach() const { return shifts_y ? rows : height.value; }
};

}  // namespace vlasta::inline codelets
