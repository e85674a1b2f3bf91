#pragma once

#include <vector>

#include "codelets/common/portable.hpp"
#include "runtime/range.hpp"

namespace vlasta {

inline constexpr int max_bands = 2;

/// After this many nodes a value no longer affects the coefficients, to rounding.
constexpr int spline_reach(int bands) { return bands == 0 ? 0 : (bands == 1 ? 30 : 46); }

/// One row of L D Lᵀ. A periodic matrix keeps its last rows and columns apart, as a border.
struct alignas(16) SplineRow {
  double lower[max_bands];     ///< L(i, i - 1 - b)
  double upper[max_bands];     ///< L(i + 1 + b, i)
  double border[max_bands];    ///< L(band_rows + b, i)
  double coupling[max_bands];  ///< That times D(i)
  double inverse_pivot;

  bool operator==(const SplineRow&) const = default;
};

/// Beyond an open end the coefficients decay. This gives one of them, and the sum of it and all
/// further out, from the outermost ones inside.
struct SplineGhost {
  double value[max_bands];
  double tail[max_bands];
};

/// The factors of one axis's spline matrix. The tables lie wherever the kernel runs.
struct SplineFactors {
  int bands = 0;
  int points = 0;
  int band_rows = 0;
  /// These rows are all alike, with no border, so kernels keep them in registers.
  Range steady;
  double inverse_schur[max_bands][max_bands] = {};
  const double* tables = nullptr;

  VLASTA_FORMULA int border_rows() const { return points - band_rows; }
  /// `distance` is 1 for the first node outside, and at most the reach.
  VLASTA_FORMULA const SplineGhost& ghost(int distance) const {
    return reinterpret_cast<const SplineGhost*>(tables)[distance - 1];
  }
  /// The table leaves out all the steady rows but one.
  VLASTA_FORMULA const SplineRow* rows() const {
    return reinterpret_cast<const SplineRow*>(&ghost(spline_reach(bands) + 1));
  }
  VLASTA_FORMULA int rows_left_out() const { return steady.empty() ? 0 : steady.size() - 1; }
  VLASTA_FORMULA int table_size() const {
    if (bands == 0) return 0;
    return static_cast<int>((spline_reach(bands) * sizeof(SplineGhost) +
                             (band_rows - rows_left_out()) * sizeof(SplineRow)) /
                            sizeof(double));
  }
};

/// Factorises the matrix with LAPACK, and appends its tables to `tables`. An open line goes on with
/// zeros for ever, and has at least `bands` points.
SplineFactors factorise_spline(int bands, int points, bool periodic, std::vector<double>& tables);

/// The roots, inside the unit circle, of the spline matrix's symbol: the rates at which one value's
/// effect on the coefficients decays.
std::vector<double> spline_poles(int bands);

/// Row m - 1 gives the coefficient m nodes beyond an open end from the outermost ones inside.
std::vector<SplineGhost> spline_ghosts(int bands);

}  // namespace vlasta
