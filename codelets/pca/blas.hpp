#pragma once

#include <span>

#include "codelets/pca/matrix.hpp"

namespace vlasta::pca {

/// A matrix as a factor of a product.
struct Factor {
  Factor(const Matrix& as_stored, bool is_turned = false)
      : matrix(as_stored), is_transposed(is_turned) {}

  int columns() const { return is_transposed ? matrix.rows : matrix.columns; }

  Matrix matrix;
  bool is_transposed;
};

inline Factor transposed(const Matrix& matrix) { return {matrix, true}; }

/// product = scale × left × right + kept × product, by BLAS or cuBLAS.
void multiply(Cpu& device, const Matrix& product, const Factor& left, const Factor& right,
              double scale = 1, double kept = 0);
void multiply(Cuda& device, const Matrix& product, const Factor& left, const Factor& right,
              double scale = 1, double kept = 0);

/// Leaves the sum of the squares of `values` in `*sum`, on the device.
void sum_squares(Cpu& device, std::span<const double> values, double* sum);
void sum_squares(Cuda& device, std::span<const double> values, double* sum);

/// For matrices so small that LAPACK on the host is quickest. On a GPU, fetching waits.
void fetch(Cpu& device, std::span<double> on_host, const double* on_device);
void fetch(Cuda& device, std::span<double> on_host, const double* on_device);
void place(Cpu& device, double* on_device, std::span<const double> on_host);
void place(Cuda& device, double* on_device, std::span<const double> on_host);

/// Has cuBLAS load its kernels, which takes as long as many steps. It runs them on the scratch.
void start_blas(Cuda& device);

/// Held around each call of BLAS or LAPACK. It keeps OpenBLAS to the calling thread, and makes the
/// callers take turns where OpenBLAS was built without threads, since it then has no locks.
class BlasTurn {
 public:
  BlasTurn();
  ~BlasTurn();
  BlasTurn(const BlasTurn&) = delete;
  BlasTurn& operator=(const BlasTurn&) = delete;
};

}  // namespace vlasta::pca
