#pragma once

#include <cstdint>

#include "runtime/access.hpp"
#include "runtime/precision.hpp"

namespace vlasta::inline codelets {

struct TransposeShape {
  int rows = 0;  ///< Of the source.
  int columns = 0;
  std::int64_t from_stride = 0;
  std::int64_t to_stride = 0;

  TransposeShape reversed() const { return {columns, rows, to_stride, from_stride}; }
};

template <class Real>
void transpose(Cpu& device, const TransposeShape& shape, const Real* from, Real* to);
template <class Real>
void transpose(Cuda& device, const TransposeShape& shape, const Real* from, Real* to);

struct Transpose {
  static constexpr const char* name = "transpose";
  TransposeShape shape;
  Precision precision = Precision::float64;

  double bytes() const { return 2.0 * bytes_of(precision) * shape.rows * shape.columns; }

  template <class Device>
  void run(Device& device, In from, Out to) const {
    with_precision(precision, [&]<class Real>() {
      transpose(device, shape, values_in<Real>(from.data()), values_in<Real>(to.data()));
    });
  }
};

}  // namespace vlasta::inline codelets
