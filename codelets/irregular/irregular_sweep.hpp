#pragma once

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

struct IrregularAxis;
struct Mirrors;

/// The weights of a strip's points and of its items in a sum. Null stands for ones.
struct StripWeights {
  const double* points = nullptr;
  const double* items = nullptr;

  VLASTA_FORMULA bool any() const { return points != nullptr || items != nullptr; }
  VLASTA_FORMULA double of_point(int point) const { return points != nullptr ? points[point] : 1; }
  VLASTA_FORMULA double of_item(int item) const { return items != nullptr ? items[item] : 1; }
};

/// What walls and uneven nodes add to a sweep. With neither, all of it is null. Weights are in
/// mean cells, and they, the inflow and the tables lie wherever the kernels run.
struct IrregularSweep {
  const IrregularAxis* axes[max_group_axes] = {};  ///< On the host, and not yet bound to `tables`.
  const Mirrors* mirrors = nullptr;                ///< On the host.
  const double* tables = nullptr;
  StripWeights weights = {};
  const double* line_weights[max_group_axes] = {};
  const double* inflow = nullptr;  ///< For each item, f at the wall that it comes from.
  int first_item = 0;              ///< Among all the points of the other group.
  bool has_walls = false;

  bool takes(int axis) const { return axes[axis] != nullptr; }
  bool takes_any() const { return takes(0) || takes(1) || takes(2); }
  double line_weight(int axis, int line) const {
    return line_weights[axis] != nullptr ? line_weights[axis][line] : 1;
  }

  /// The same with items counted from `item`.
  IrregularSweep from(int item) const {
    IrregularSweep rest = *this;
    if (weights.items != nullptr) rest.weights.items += item;
    if (inflow != nullptr) rest.inflow += item;
    rest.first_item += item;
    return rest;
  }
};

}  // namespace vlasta::inline codelets
