#include "codelets/pca/factorise.hpp"

#include <lapacke.h>

#include <cmath>
#include <stdexcept>
#include <string>

#include "codelets/pca/blas.hpp"

// LAPACK stores matrices by columns, so its lower triangles are upper ones here.
namespace vlasta::pca {
namespace {

/// Smaller squares have lost digits to underflow.
constexpr double least_square = 1e-280;

void check_status(int status) {
  if (status != 0) throw std::runtime_error("LAPACK failed with status " + std::to_string(status));
}

}  // namespace

GramFactor::GramFactor(const Matrix& gram)
    : size_(gram.rows), of_unit_columns_(static_cast<std::size_t>(size_) * size_) {
  for (int column = 0; column < size_; ++column) {
    norms_.push_back(gram(column, column) < least_square ? 0 : std::sqrt(gram(column, column)));
  }
  const Matrix unit{of_unit_columns_.data(), size_, size_};
  const BlasTurn turn;
  while (true) {
    for (int row = 0; row < size_; ++row) {
      unit(row, row) = 1 + shift_;
      for (int column = row + 1; column < size_; ++column)
        unit(row, column) = gram(row, column) * reciprocal_norm(row) * reciprocal_norm(column);
    }
    const int status = LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', size_, unit.values, size_);
    if (status == 0) return;
    if (shift_ > 1) check_status(status);
    shift_ *= 10;
  }
}

void GramFactor::write_to(const Matrix& factor) const {
  const Matrix unit = Matrix::over(of_unit_columns_.data(), size_, size_);
  for (int row = 0; row < size_; ++row) {
    for (int column = 0; column < size_; ++column)
      factor(row, column) = unit(row, column) * norms_[column];
  }
}

void GramFactor::write_inverse_to(const Matrix& inverse) const {
  std::vector<double> values = of_unit_columns_;
  const Matrix unit{values.data(), size_, size_};
  const BlasTurn turn;
  check_status(LAPACKE_dtrtri(LAPACK_COL_MAJOR, 'L', 'N', size_, unit.values, size_));
  for (int row = 0; row < size_; ++row) {
    for (int column = 0; column < size_; ++column)
      inverse(row, column) = reciprocal_norm(row) * unit(row, column);
  }
}

PrincipalAxes principal_axes(const Matrix& tall) {
  const std::size_t size = tall.columns;
  PrincipalAxes axes{std::vector<double>(size), std::vector<double>(size * size)};
  const BlasTurn turn;
  check_status(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'O', tall.columns, tall.rows, tall.values,
                              static_cast<int>(tall.stride), axes.lengths.data(),
                              axes.directions.data(), tall.columns, nullptr, 1));
  return axes;
}

}  // namespace vlasta::pca
