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
  /// Among whole rows of vx. An item that is its own opposite is a pair too.
  VLASTA_FORMULA int pairs_in(int items) const { return items / row_length * pairs_a_row(); }
  VLASTA_FORMULA int first_of_pair(int pair) const {
    return pair / pairs_a_row() * row_length + pair % pairs_a_row();
  }
  VLASTA_FORMULA int pairs_a_row() const { return index_sum / 2 + 1; }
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

  /// A line itself, as the one edge that serves both sides.
  static EdgeLayout of_whole_line(const IrregularAxis& axis) {
    EdgeLayout layout;
    layout.depth = axis.kept.size();
    layout.sides = 1;
    return layout;
  }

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
  /// With what lies behind their mirrors, two such lines fit in any GPU's shared memory.
  static constexpr int longest_in_pairs = 2048;
  Reflection reflection;
  EdgeLayout layout;
  int blocks = 0;
  Range items[most_blocks];
  const double* edges[most_blocks] = {};
  /// The block holds whole rows of vx, and its tiles whole lines. Each line is then shifted
  /// together with its opposite, and needs no copy of the edges.
  bool in_pairs = false;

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
