#pragma once

#include "codelets/common/portable.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Some nodes of each axis of a grid. Both count their points with the first axis fastest.
struct Box {
  int extents[max_group_axes] = {1, 1, 1};  ///< Of the grid.
  Range nodes[max_group_axes] = {{0, 1}, {0, 1}, {0, 1}};

  /// How many of its points lie between neighbours along `axis`.
  VLASTA_FORMULA int stride(int axis) const {
    return (axis > 0 ? nodes[0].size() : 1) * (axis > 1 ? nodes[1].size() : 1) *
           (axis > 2 ? nodes[2].size() : 1);
  }
  VLASTA_FORMULA int points() const { return stride(max_group_axes); }
  VLASTA_FORMULA int node_of(int point, int axis) const {
    return nodes[axis].begin + point / stride(axis) % nodes[axis].size();
  }
  VLASTA_FORMULA int in_grid(int point) const {
    return node_of(point, 0) + extents[0] * (node_of(point, 1) + extents[1] * node_of(point, 2));
  }
  /// The inverse of `in_grid`, or -1 outside.
  VLASTA_FORMULA int in_box(int grid_point) const {
    int point = 0;
    for (int axis = 0; axis < max_group_axes; grid_point /= extents[axis++]) {
      const int node = grid_point % extents[axis];
      if (!nodes[axis].contains(node)) return -1;
      point += (node - nodes[axis].begin) * stride(axis);
    }
    return point;
  }
};

}  // namespace vlasta::inline codelets
