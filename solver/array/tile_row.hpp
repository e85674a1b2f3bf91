#pragma once

#include <functional>

#include "codelets/common/strip.hpp"
#include "runtime/task.hpp"

namespace vlasta::inline array {

/// A row of tiles, as a part of the matrix that an ArrayLayout describes: consecutive rows of that
/// matrix, which are the strip's points, by one block of its columns, which are the items.
struct TileRow {
  int first_row = 0;
  int first_column = 0;
  StripShape shape;
  Buffers tiles;
  TaskOptions options;   ///< For tasks that read the tiles where they lie.
  bool is_copy = false;  ///< Whether another rank holds the same values, and speaks for them.

  Range rows_of(int tile) const {
    return {first_row + shape.first_point[tile], first_row + shape.first_point[tile + 1]};
  }
  Range columns() const { return {first_column, first_column + shape.batch}; }
};

struct RowVisitor {
  /// May submit tasks that read the tiles, or wait for them. It keeps none of them.
  std::function<void(const TileRow&)> use;
  /// Whether a block of columns is needed at all. Every rank answers alike.
  std::function<bool(Range)> wants = [](Range) { return true; };
};

}  // namespace vlasta::inline array
