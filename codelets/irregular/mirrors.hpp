#pragma once

#include <algorithm>
#include <cstdint>

#include "codelets/irregular/axis.hpp"

namespace vlasta::inline codelets {

/// Pairs each velocity point with the one whose vx is the opposite.
struct Reflection {
  int row_length = 1;  ///< The points of vx.
  int index_sum = 0;   ///< Of two opposite nodes of vx.

  /// The lowest vx of an open axis has no opposite. Like a Nyquist mode it stands for both signs,
  /// so it is its own, and stays where it is.
  VLASTA_FORMULA int opposite(int item) const {
    const int node = item % row_length;
    return index_sum - node < row_length ? item + index_sum - 2 * node : item;
  }
};

/// The values next to the mirrors, for each line of each item of a velocity block.
struct EdgeLayout {
  int lines = 0;
  int depth = 0;
  int sides = 0;  ///< That have a mirror.

  EdgeLayout() = default;
  EdgeLayout(const IrregularAxis& axis, int line_count)
      : lines(line_count),
        depth(
            std::min(axis.kept.size(), 1 + std::max(axis.kept.begin, axis.points - axis.kept.end))),
        sides((axis.ends[0] == LineEnd::mirror ? 1 : 0) +
              (axis.ends[1] == LineEnd::mirror ? 1 : 0)) {}

  VLASTA_FORMULA std::int64_t at(int item, int line) const {
    return (std::int64_t{item} * lines + line) * sides * depth;
  }
  /// Within a line's edges, which keep the order of the nodes.
  VLASTA_FORMULA int slot(int side, int inwards) const {
    return side == 0 || sides == 0 ? inwards : sides * depth - 1 - inwards;
  }
};

/// The edges that the items of one velocity block see in the mirrors.
struct Mirrors {
  static constexpr int most_blocks = 12;
  Reflection reflection;
  EdgeLayout layout;
  int blocks = 0;
  Range items[most_blocks];
  const double* edges[most_blocks] = {};

  /// `item` counts over all velocity points.
  template <class Real>
  VLASTA_FORMULA const Real* opposite_of(int item, int line) const {
    const int opposite = reflection.opposite(item);
    int block = 0;
    while (block + 1 < blocks && !items[block].contains(opposite)) ++block;
    return reinterpret_cast<const Real*>(edges[block]) +
           layout.at(opposite - items[block].begin, line);
  }
};

}  // namespace vlasta::inline codelets
