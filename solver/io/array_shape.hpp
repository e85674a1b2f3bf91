#pragma once

#include <functional>
#include <vector>

#include "solver/io/arrays.hpp"
#include "solver/io/hdf5.hpp"

namespace vlasta::inline io {

/// A rectangle of an array's matrix that is also a box of its axes, and lies within one chunk.
struct Piece {
  Range rows;
  Range columns;
  hdf5::Extents start;
  hdf5::Extents count;

  std::size_t size() const { return static_cast<std::size_t>(rows.size()) * columns.size(); }
};

/// How an array lies in a file.
///
/// In a contiguous dataset each row of a tile is a short write of its own. So chunks are tall and
/// narrow: many rows by one line of the fastest axis. Tiles are cut between such lines, and
/// whichever rows a tile has of a chunk are then one long run of the file.
class ArrayShape {
 public:
  ArrayShape(hdf5::Extents extents, int slow_axes);
  explicit ArrayShape(const ArrayLayout& layout);

  const hdf5::Extents& extents() const { return extents_; }
  int slow_axes() const { return slow_axes_; }
  Range rows() const;
  Range columns() const;
  /// Empty where the array is best stored contiguously.
  hdf5::Extents chunk() const;

  /// The most columns of a piece.
  int run_of_columns() const { return static_cast<int>(chunk_.back()); }

  /// Visits pieces that cover the rectangle once.
  void for_each_piece(Range rows, Range columns,
                      const std::function<void(const Piece&)>& visit) const;

 private:
  struct Run;
  std::vector<Run> cut(Range indices, Range axes) const;
  Range slow() const { return {0, slow_axes_}; }
  Range fast() const { return {slow_axes_, static_cast<int>(extents_.size())}; }
  int points(Range axes) const;
  void fill_chunk(Range axes, hsize_t values);

  hdf5::Extents extents_;
  int slow_axes_;
  hdf5::Extents chunk_;
  bool is_contiguous_ = false;
};

/// Where row `row` of `piece` begins in `patch`.
template <class Value>
Value* row_in_patch(const Patch<Value>& patch, const Piece& piece, int row) {
  return patch.values + (piece.rows.begin + row - patch.rows.begin) * patch.stride +
         (piece.columns.begin - patch.columns.begin);
}

}  // namespace vlasta::inline io
