#include "codelets/bracket/waves.hpp"

#include <numbers>

namespace vlasta::inline codelets {
namespace {

/// The first size from `least` on that cuFFT is quick at.
int quick_size(int least) {
  for (int size = least;; ++size) {
    int rest = size;
    for (const int prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1 && (size % 4 == 0 || size < 8)) return size;
  }
}

}  // namespace

WavePlane WavePlane::of_grid(int x_points, int y_points, double x_length, double y_length) {
  const int highest_x = (x_points - 1) / 2;
  const int highest_y = (y_points - 1) / 2;
  return {highest_x,
          highest_y,
          2 * std::numbers::pi / x_length,
          2 * std::numbers::pi / y_length,
          quick_size(3 * highest_x + 1),
          quick_size(3 * highest_y + 1)};
}

}  // namespace vlasta::inline codelets
