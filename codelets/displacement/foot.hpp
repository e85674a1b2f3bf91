#pragma once

#include <cmath>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

/// How far, in cells along each axis, the feet of the characteristics lie from their nodes. It is
/// the same for all the points of one item: a velocity in a drift, a field in a kick.
struct Displacement {
  const double* rate[max_group_axes] = {};
  double scale[max_group_axes] = {};

  VLASTA_FORMULA double cells(int axis, int item) const { return scale[axis] * rate[axis][item]; }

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
