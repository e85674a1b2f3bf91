#include "codelets/transpose/transpose.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"

namespace vlasta {

void transpose(Cpu& /*device*/, const TransposeShape& shape, const double* from, double* to) {
  constexpr int patch = 32;
  with_simd([=]<class Vector>() {
    for (int row = 0; row < shape.rows; row += patch) {
      for (int column = 0; column < shape.columns; column += patch) {
        transpose_rectangle<Vector>(
            std::min(patch, shape.rows - row), std::min(patch, shape.columns - column),
            [&](int index) { return from + (row + index) * shape.from_stride + column; },
            [&](int index) { return to + (column + index) * shape.to_stride + row; }, [] {});
      }
    }
  });
}

}  // namespace vlasta
