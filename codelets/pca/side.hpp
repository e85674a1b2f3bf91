#pragma once

#include "codelets/common/portable.hpp"
#include "runtime/range.hpp"

namespace vlasta::pca {

/// Some axes of a group. Their points have an index of their own, and an offset among the points of
/// the whole group. Both count the first axis fastest.
struct AxisSubset {
  int points[max_group_axes] = {1, 1, 1};
  int step[max_group_axes] = {1, 1, 1};

  VLASTA_FORMULA int size() const { return points[0] * points[1] * points[2]; }
  VLASTA_FORMULA int offset(int index) const {
    const int rest = index / points[0];
    return index % points[0] * step[0] + rest % points[1] * step[1] + rest / points[1] * step[2];
  }
  /// Offsets are consecutive within each run of this many indices.
  int run() const;
  /// A range that holds the index of each of these points of the group.
  Range indices_within(Range offsets) const;
};

/// A place in the matrix of a state, whose rows are velocities and whose columns are space points.
struct Cell {
  int row;
  int column;
};

/// The features or the samples of a state, or a part of them. A feature's cell and a sample's cell
/// add up to that of their value.
struct Side {
  AxisSubset slow;
  AxisSubset fast;
  Range slow_part{0, slow.size()};
  Range fast_part{0, fast.size()};

  VLASTA_FORMULA int size() const { return slow_part.size() * fast_part.size(); }
  VLASTA_FORMULA int slow_index(int member) const {
    return slow_part.begin + member / fast_part.size();
  }
  VLASTA_FORMULA int fast_index(int member) const {
    return fast_part.begin + member % fast_part.size();
  }
  /// In the whole side.
  VLASTA_FORMULA int index(int member) const {
    return slow_index(member) * fast.size() + fast_index(member);
  }
  VLASTA_FORMULA Cell cell(int member) const {
    return {slow.offset(slow_index(member)), fast.offset(fast_index(member))};
  }

  bool is_contiguous() const { return slow_part.size() == 1 || fast_part.size() == fast.size(); }
  /// A part that covers a rectangle of the state: exactly, where that is a box of the axes.
  Side within(Range rows, Range columns) const {
    return {slow, fast, slow.indices_within(rows), fast.indices_within(columns)};
  }
};

}  // namespace vlasta::pca
