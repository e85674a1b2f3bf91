#pragma once

#include <functional>

#include "codelets/common/strip.hpp"
#include "runtime/task.hpp"
#include "runtime/tiled_array.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

/// A row of tiles, as a part of the matrix that an ArrayLayout describes: consecutive rows of that
/// matrix, which are the strip's points, by one block of its columns, which are the items.
struct StateStrip {
  int first_row = 0;
  int first_column = 0;
  StripShape shape;
  Buffers tiles;
  TaskOptions options;  ///< For tasks that read the tiles where they lie.

  Range rows_of(int tile) const {
    return {first_row + shape.first_point[tile], first_row + shape.first_point[tile + 1]};
  }
  Range columns() const { return {first_column, first_column + shape.batch}; }
};

/// The strip of one space block, over the `tiles` of some velocity blocks.
StateStrip strip_of(const Tiling& tiling, int space_block, Range velocity_blocks, Buffers tiles,
                    const TaskOptions& options);
/// One for each space block of an array.
std::vector<StateStrip> strips_in(const TiledArray& array, const Tiling& tiling,
                                  Range velocity_blocks,
                                  const std::function<TaskOptions(int)>& options_of);

struct StateVisitor {
  /// May submit tasks that read the tiles, or wait for them. It keeps none of them.
  std::function<void(const StateStrip&)> use;
  /// Whether a block of columns is needed at all. Every rank answers alike.
  std::function<bool(Range)> wants = [](Range) { return true; };
};

}  // namespace vlasta
