#pragma once

#include <cstdint>

#include "codelets/common/launch.cuh"

namespace vlasta::inline codelets {

/// A thread takes so many times as many values as it would doubles, which keeps as many bytes in
/// flight.
template <class Real>
inline constexpr int values_a_double = sizeof(double) / sizeof(Real);

/// A strip as kernels address it: in rows of `length` points that no tile cuts. Searching the tiles
/// for each row would halve their speed, so several tiles get a table on the device.
template <class Real>
struct Rows {
  Real* first = nullptr;
  Real* const* table = nullptr;
  int length = 0;
  int batch = 0;
  std::int64_t point_step = 0;
  std::int64_t item_step = 0;

  /// Rows of `row_length` points if the tiles allow, else of one.
  Rows(Cuda& device, const StripOf<Real>& strip, int row_length);

  __host__ __device__ bool is_one_tile() const { return table == nullptr; }

  /// The value of item 0 at the start of a row.
  template <bool OneTile>
  __device__ Real* at(int row) const {
    return OneTile ? first + row * (length * point_step) : table[row];
  }
  __device__ Real* at(int row) const { return table == nullptr ? at<true>(row) : at<false>(row); }
};

}  // namespace vlasta::inline codelets
