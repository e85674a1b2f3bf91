#include "codelets/pca/subspace.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "codelets/pca/factorise.hpp"

namespace vlasta::pca {
namespace {

constexpr int most_rounds = 16;

/// The largest sum of a row of |matrix − I|, or NaN.
double distance_from_identity(const Matrix& matrix) {
  double largest = 0;
  for (int row = 0; row < matrix.rows; ++row) {
    double sum = 0;
    for (int column = 0; column < matrix.columns; ++column)
      sum += std::abs(matrix(row, column) - (row == column ? 1 : 0));
    if (!std::isfinite(sum)) return NAN;
    largest = std::max(largest, sum);
  }
  return largest;
}

}  // namespace

/// Cholesky QR, repeated: all its long loops are matrix products, and a round lowers the condition
/// number by seven digits. Most calls take two rounds.
template <class Device>
void orthonormalise(Device& device, const Matrix& basis, const Matrix& columns,
                    const Matrix& result) {
  const int count = columns.columns;
  const double rounding = 1e-15 / std::sqrt(columns.rows);
  std::vector<double> values(static_cast<std::size_t>(count) * count);
  const Matrix on_host{values.data(), count, count};
  const Matrix on_device{device.scratch.data(), count, count};
  for (int round = 0; round < most_rounds; ++round) {
    project_out(device, basis, columns);
    multiply(device, on_device, transposed(columns), columns);
    fetch(device, values, on_device.values);
    const double distance = distance_from_identity(on_host);
    // The coefficients then show that the state is not finite.
    if (std::isnan(distance)) return fill(device, result, NAN);
    GramFactor(on_host).write_inverse_to(on_host);
    place(device, on_device.values, values);
    multiply(device, result, columns, on_device);
    if (round > 0 && distance < 0.5) return;
    add_noise(device, columns, result, rounding, round);
  }
  throw std::runtime_error("the PCA found no orthonormal basis");
}

template void orthonormalise(Cpu&, const Matrix&, const Matrix&, const Matrix&);
#if VLASTA_CUDA
template void orthonormalise(Cuda&, const Matrix&, const Matrix&, const Matrix&);
#endif

}  // namespace vlasta::pca
