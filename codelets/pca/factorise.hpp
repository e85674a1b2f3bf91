#pragma once

#include <vector>

#include "codelets/pca/matrix.hpp"

// Small factorisations on the host, by LAPACK.
namespace vlasta::pca {

/// A triangular R whose RᵀR is a finite Gram matrix AᵀA, with each diagonal entry raised by the
/// fraction `shift`. So R exists whatever the rank of A, and treats short and long columns alike.
class GramFactor {
 public:
  explicit GramFactor(const Matrix& gram);

  double shift() const { return shift_; }
  void write_to(const Matrix& factor) const;
  /// A times this has orthonormal columns, as far as A's are independent. Zero columns stay zero.
  void write_inverse_to(const Matrix& inverse) const;

 private:
  double reciprocal_norm(int column) const { return norms_[column] > 0 ? 1 / norms_[column] : 0; }

  int size_;
  double shift_ = 1e-14;
  std::vector<double> norms_;
  std::vector<double> of_unit_columns_;
};

struct PrincipalAxes {
  std::vector<double> lengths;     ///< The singular values, largest first.
  std::vector<double> directions;  ///< The right singular vectors, one a row.
};

/// Of a matrix with more rows than columns, which it overwrites.
PrincipalAxes principal_axes(const Matrix& tall);

}  // namespace vlasta::pca
