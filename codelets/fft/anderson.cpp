#include "codelets/fft/anderson.hpp"

#include <lapacke.h>
#include <cmath>
#include <numeric>

namespace vlasta::inline codelets {

std::vector<double> Anderson::weights_after(std::span<const double> products) {
  const int size = count();
  const int latest = slot();
  if (taken_++ == 0) first_square_ = products[0];
  std::vector<double> scales(size);
  for (int other = 0; other < size; ++other) {
    products_[latest * depth_ + other] = products_[other * depth_ + latest] = products[other];
    scales[other] = 1 / std::sqrt(products_[other * depth_ + other]);
  }
  // Residuals differ by many orders, and may be nearly parallel.
  std::vector<double> matrix;
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column)
      matrix.push_back(products_[row * depth_ + column] * scales[row] * scales[column] +
                       (row == column ? 1e-10 : 0));
  }
  std::vector<double> weights = scales;
  if (LAPACKE_dposv(LAPACK_COL_MAJOR, 'L', size, 1, matrix.data(), size, weights.data(), size) !=
      0) {
    weights.assign(size, 0);
    weights[latest] = 1;
    gain_ = INFINITY;
    return weights;
  }
  const double sum = std::inner_product(weights.begin(), weights.end(), scales.begin(), 0.0);
  gain_ = first_square_ * sum;
  for (int other = 0; other < size; ++other) weights[other] *= scales[other] / sum;
  return weights;
}

}  // namespace vlasta::inline codelets
