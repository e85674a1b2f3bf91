#include "codelets/transpose/transpose.hpp"

#include <algorithm>

#include "codelets/common/simd.hpp"

namespace vlasta::inline codelets {

template <class Real>
void transpose(Cpu& /*device*/, const TransposeShape& shape, const Real* from, Real* to) {
  constexpr int patch = 256 / sizeof(Real);
  with_simd<Real>([=]<class Vector>() {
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

template void transpose(Cpu&, const TransposeShape&, const double*, double*);
template void transpose(Cpu&, const TransposeShape&, const float*, float*);

}  // namespace vlasta::inline codelets
