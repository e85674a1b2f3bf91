#pragma once

#include <cstdint>

#include "runtime/access.hpp"

namespace vlasta {

struct TransposeShape {
  int rows = 0;  ///< Of the source.
  int columns = 0;
  std::int64_t from_stride = 0;
  std::int64_t to_stride = 0;

  TransposeShape reversed() const { return {columns, rows, to_stride, from_stride}; }
};

void transpose(Cpu& device, const TransposeShape& shape, const double* from, double* to);
void transpose(Cuda& device, const TransposeShape& shape, const double* from, double* to);

struct Transpose {
  static constexpr const char* name = "transpose";
  TransposeShape shape;

  double bytes() const { return 16.0 * shape.rows * shape.columns; }

  template <class Device>
  void run(Device& device, In from, Out to) const {
    transpose(device, shape, from.data(), to.data());
  }
};

}  // namespace vlasta
