#pragma once

#include <vector>

#include "codelets/interpolation/scheme.hpp"

namespace vlasta::reference {

struct Shifted {
  std::vector<double> values;
  double outflow = 0;
};

/// Evaluates a line's interpolant `cells` away from each node, straight from the definitions and in
/// long double. It shares no formula with the product.
Shifted shift(Interpolation scheme, const std::vector<double>& line, bool periodic, double cells);

/// The same with the positivity limiter.
Shifted shift_positive(Interpolation scheme, const std::vector<double>& line, bool periodic,
                       double cells);

}  // namespace vlasta::reference
