#pragma once

#include <vector>

#include "codelets/irregular/knots.hpp"

namespace vlasta::inline codelets {

/// The end condition at the low end of a line. All rows have `terms` entries, for its first nodes.
struct EndCondition {
  int terms = 0;
  /// From the values, the right-hand side of the band matrix's first rows. Empty if it is the
  /// values themselves: the ghosts then belong in the matrix.
  std::vector<std::vector<double>> right_side;
  /// Row k gives the coefficient k + 1 nodes outside, from the coefficients.
  std::vector<std::vector<double>> ghosts;
};

EndCondition low_end_condition(Interpolation scheme, const Knots& knots);

}  // namespace vlasta::inline codelets
