#pragma once

#include <vector>

#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {

/// The factors that a solve in `precision` takes, from those of doubles, whose tables must be the
/// end of `tables`, from `start` on. The new tables replace them.
SplineFactors round_factors(Precision precision, SplineFactors exact, std::vector<double>& tables,
                            std::size_t start);

}  // namespace vlasta::inline codelets
