#pragma once

#include <vector>

#include "codelets/general/axis.hpp"

namespace vlasta {

/// Appends all that kernels need of an axis to `tables`, where its offsets then point.
GeneralAxis tabulate_axis(Interpolation scheme, const LineShape& shape,
                          std::vector<double>& tables);

/// With the tables at this address.
inline GeneralAxis bound(GeneralAxis axis, const double* tables) {
  axis.tables = tables;
  axis.spline.tables = tables + axis.spline_at;
  return axis;
}

}  // namespace vlasta
