#pragma once

#include <functional>

#include "codelets/common/box.hpp"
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
  /// Where ranks cut more than the slowest axis: the rows that it has, instead. `first_row` then
  /// only serves tables in the `Tiling`'s stored order. A run with a plugin never has this.
  std::optional<Box> box = {};

  Range rows_of(int tile) const {
    return {first_row + shape.first_point[tile], first_row + shape.first_point[tile + 1]};
  }
  Range columns() const { return {first_column, first_column + shape.batch}; }

  /// Calls `visit(point, rows)` for each run of some `points` that are consecutive rows.
  void for_each_run(Range points, const std::function<void(int, Range)>& visit) const {
    for (int point = points.begin, count = 0; point < points.end; point += count) {
      count = points.end - point;
      if (box) count = std::min(count, box->nodes[0].end - box->node_of(point, 0));
      const int row = box ? box->in_grid(point) : first_row + point;
      visit(point, {row, row + count});
    }
  }
  Range points_of(int tile) const { return {shape.first_point[tile], shape.first_point[tile + 1]}; }
};

struct RowVisitor {
  /// May submit tasks that read the tiles, or wait for them. It keeps none of them.
  std::function<void(const TileRow&)> use;
  /// Whether a block of columns is needed at all. Every rank answers alike.
  std::function<bool(Range)> wants = [](Range) { return true; };
};

}  // namespace vlasta::inline array
