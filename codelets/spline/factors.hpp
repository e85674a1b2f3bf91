#pragma once

#include <vector>

#include "codelets/common/portable.hpp"
#include "runtime/precision.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

inline constexpr int max_bands = 2;

/// After this many nodes a value no longer affects the coefficients, to rounding.
constexpr int spline_reach(int bands) { return bands == 0 ? 0 : (bands == 1 ? 30 : 46); }

/// One row of L D Lᵀ. A periodic matrix keeps its last rows and columns apart, as a border.
template <class Real>
struct alignas(16) SplineRowOf {
  Real lower[max_bands];     ///< L(i, i - 1 - b)
  Real upper[max_bands];     ///< L(i + 1 + b, i)
  Real border[max_bands];    ///< L(band_rows + b, i)
  Real coupling[max_bands];  ///< That times D(i)
  Real inverse_pivot;
  Real pivot_rest = 0;  ///< Floats hold the inverse pivot as a sum of two.

  bool operator==(const SplineRowOf&) const = default;
};
using SplineRow = SplineRowOf<double>;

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
  Precision precision = Precision::float64;  ///< Of the rows, and of the lines that they solve.

  VLASTA_FORMULA int border_rows() const { return points - band_rows; }
  /// `distance` is 1 for the first node outside, and at most the reach.
  VLASTA_FORMULA const SplineGhost& ghost(int distance) const {
    return reinterpret_cast<const SplineGhost*>(tables)[distance - 1];
  }
  /// The table leaves out all the steady rows but one.
  template <class Real = double>
  VLASTA_FORMULA const SplineRowOf<Real>* rows() const {
    return reinterpret_cast<const SplineRowOf<Real>*>(&ghost(spline_reach(bands) + 1));
  }
  /// Those of a part of a line with no end within reach. Needs steady rows.
  template <class Real>
  VLASTA_FORMULA SplineFactors far_from_ends(int nodes) const {
    const double* moved = tables + steady.begin * sizeof(SplineRowOf<Real>) / sizeof(double);
    return {bands, nodes, nodes, {0, nodes}, {}, moved, precision};
  }

  VLASTA_FORMULA int rows_left_out() const { return steady.empty() ? 0 : steady.size() - 1; }
  VLASTA_FORMULA int table_size() const {
    if (bands == 0) return 0;
    const std::size_t row =
        precision == Precision::float32 ? sizeof(SplineRowOf<float>) : sizeof(SplineRow);
    return static_cast<int>(
        (spline_reach(bands) * sizeof(SplineGhost) + (band_rows - rows_left_out()) * row) /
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

}  // namespace vlasta::inline codelets
