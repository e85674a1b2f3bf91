#pragma once

#include <cmath>
#include <cstdint>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

// A magnetic field makes a kick of several shears: shifts along one axis that grow with the other
// velocities. They take the axes in order, and then back again.
inline constexpr int arrays_a_shear = 3;
VLASTA_FORMULA int shear_count(int axes) { return 2 * axes - 1; }
VLASTA_FORMULA int sheared_axis(int stage, int count) { return smaller(stage, count - 1 - stage); }

/// How far, in cells along each axis, the feet of the characteristics lie from their nodes. It is
/// the same for all the points of one item: a velocity in a drift, a field in a kick.
struct Displacement {
  const double* rate[max_group_axes] = {};
  double scale[max_group_axes] = {};
  std::int64_t array_step = 0;

  VLASTA_FORMULA double cells(int axis, int item) const { return scale[axis] * rate[axis][item]; }

  /// For shears, the first rates are instead a table. Each stage has arrays of the shift at the
  /// first nodes of the two other axes, and of its growth with each node of those.
  VLASTA_FORMULA double sheared(int stage, int item, int first_node, int second_node) const {
    const double* own = rate[0] + std::int64_t{arrays_a_shear} * stage * array_step + item;
    return own[0] + first_node * own[array_step] + second_node * own[2 * array_step];
  }
  /// The same with items counted from `item`.
  Displacement from(int item) const {
    Displacement rest = *this;
    for (const double*& rates : rest.rate) rates = rates != nullptr ? rates + item : nullptr;
    return rest;
  }
};

/// The foot of node i is at i + cell + fraction.
struct Foot {
  int cell = 0;
  double fraction = 0;
};

/// Further than this from an open line, every interpolant is zero to rounding.
inline constexpr int beyond_reach = 64;

/// Takes any displacement, even one that is not finite, to a cell that is safe to count with.
VLASTA_FORMULA Foot locate_foot(double cells, int points, bool periodic) {
  double whole = std::floor(cells);
  const double fraction = cells - whole;
  const double limit = periodic ? 0.5 * points : points + beyond_reach;
  if (!(std::fabs(whole) <= limit)) {
    if (periodic) whole -= points * std::rint(whole / points);
    whole = std::fmax(-limit - 1, std::fmin(whole, limit + 1));
  }
  return {static_cast<int>(whole), fraction};
}

}  // namespace vlasta::inline codelets
