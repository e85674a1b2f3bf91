#include "codelets/spline/band_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace vlasta::inline codelets {

BandMatrix::BandMatrix(int bands, int points, bool periodic)
    : bands_(bands),
      points_(points),
      band_rows_(periodic ? std::max(points - bands, 0) : points),
      band_((2UL * bands + 1) * points),
      last_columns_(std::size_t{1} * (points - band_rows_) * points),
      last_rows_(last_columns_.size()) {}

double& BandMatrix::at(int row, int column) {
  const std::size_t points = points_;
  if (row >= band_rows_) return last_rows_[(row - band_rows_) * points + column];
  if (column >= band_rows_) return last_columns_[(column - band_rows_) * points + row];
  return band_[(bands_ + column - row) * points + row];
}

/// Leaves L and U in place, and the Schur complement in the corner. LAPACK's band LU would swap
/// rows, which the kernels cannot follow and B-splines do not need.
void BandMatrix::eliminate() {
  for (int pivot = 0; pivot < band_rows_; ++pivot) {
    const auto for_each_later = [&](const auto& visit) {
      for (int index = pivot + 1; index < std::min(pivot + bands_ + 1, band_rows_); ++index)
        visit(index);
      for (int index = band_rows_; index < points_; ++index) visit(index);
    };
    for_each_later([&](int row) {
      for (double* entry : {&at(row, pivot), &at(pivot, row)})
        *entry = std::abs(*entry) < 2e-17 ? 0 : *entry;
    });
    for_each_later([&](int row) {
      const double factor = at(row, pivot) /= at(pivot, pivot);
      for_each_later([&](int column) { at(row, column) -= factor * at(pivot, column); });
    });
  }
}

SplineFactors BandMatrix::factorise(bool is_uniform, std::vector<double>& tables) {
  eliminate();
  const int border = points_ - band_rows_;
  std::vector<SplineRow> rows(band_rows_);
  for (int row = 0; row < band_rows_; ++row) {
    const double pivot = at(row, row);
    rows[row].inverse_pivot = 1 / pivot;
    for (int step = 1; step <= bands_; ++step) {
      if (row >= step) rows[row].lower[step - 1] = at(row, row - step);
      if (row + step < band_rows_) rows[row].upper[step - 1] = at(row, row + step) / pivot;
    }
    for (int index = 0; index < border; ++index) {
      rows[row].border[index] = at(row, band_rows_ + index) / pivot;
      rows[row].coupling[index] = at(band_rows_ + index, row) * pivot;
    }
  }
  SplineFactors factors = tabulate_factors(bands_, points_, std::move(rows), is_uniform, tables);
  const auto schur = [&](int row, int column) {
    if (row < border && column < border) return at(band_rows_ + row, band_rows_ + column);
    return row == column ? 1.0 : 0.0;
  };
  const double determinant = schur(0, 0) * schur(1, 1) - schur(0, 1) * schur(1, 0);
  for (int row = 0; row < border; ++row) {
    for (int column = 0; column < border; ++column) {
      factors.inverse_schur[row][column] =
          (row == column ? schur(1 - row, 1 - row) : -schur(row, column)) / determinant;
    }
  }
  return factors;
}

}  // namespace vlasta::inline codelets
