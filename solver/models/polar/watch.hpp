#pragma once

#include <limits>
#include <vector>

#include "solver/models/model.hpp"
#include "solver/models/polar/record.hpp"

namespace vlasta::inline models::polar {

/// The checks on each step of a polar run, and what they remember of the earlier ones.
struct PolarWatch {
  /// NaN before the first step.
  double first_mass = std::numeric_limits<double>::quiet_NaN();
  double first_energy = 0;
  double largest_field_energy = 0;

  std::vector<Finding> judge(const PolarGeometry& geometry, const PolarHealth& now);
  /// For ions, whose field holds so little of the energy that the balance alone says little.
  std::vector<CaseNote> describe(const PolarHealth& last) const;
};

}  // namespace vlasta::inline models::polar
