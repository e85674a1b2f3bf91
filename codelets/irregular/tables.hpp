#pragma once

#include <vector>

#include "codelets/irregular/axis.hpp"

namespace vlasta::inline codelets {

/// Appends all that kernels need of an axis to `tables`, where its offsets then point.
IrregularAxis tabulate_axis(Interpolation scheme, const LineShape& shape,
                            std::vector<double>& tables);

/// With the tables at this address.
inline IrregularAxis bound(IrregularAxis axis, const double* tables) {
  axis.tables = tables;
  axis.spline.tables = tables + axis.spline_at;
  return axis;
}

}  // namespace vlasta::inline codelets
