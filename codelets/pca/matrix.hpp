#pragma once

#include <cstdint>

#include "codelets/common/for_each.hpp"
#include "codelets/pca/side.hpp"

namespace vlasta::pca {

/// A view of a matrix on some device, stored row by row.
struct Matrix {
  double* values = nullptr;
  int rows = 0;
  int columns = 0;
  std::int64_t stride = columns;

  /// Those who only read it leave the values alone.
  static Matrix over(const double* values, int rows, int columns) {
    return {const_cast<double*>(values), rows, columns};
  }

  VLASTA_FORMULA double& operator()(std::int64_t row, std::int64_t column) const {
    return values[row * stride + column];
  }
  Matrix some_rows(Range range) const {
    return {values + range.begin * stride, range.size(), columns, stride};
  }
  Matrix some_columns(Range range) const {
    return {values + range.begin, rows, range.size(), stride};
  }
  /// The first value after it.
  double* end() const { return values + rows * stride; }
};

struct FillMatrix {
  Matrix to;
  double value;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    to(row, column) = value;
  }
};

struct CombineMatrices {
  Matrix to;
  Matrix first;
  Matrix second;
  double weight;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    to(row, column) = first(row, column) + weight * second(row, column);
  }
};

/// Uniform noise that depends on the seed and the place alone, so that all devices draw the same.
struct AddNoise {
  Matrix to;
  Matrix from;
  double amplitude;
  std::uint64_t seed;

  /// The mixing function of the generator SplitMix64.
  static VLASTA_FORMULA std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const std::uint64_t place = (seed << 32) + row * to.columns + column + 1;
    const auto drawn = static_cast<std::int32_t>(scramble(place * 0x9e3779b97f4a7c15) >> 32);
    to(row, column) = from(row, column) + amplitude * 0x1p-31 * drawn;
  }
};

/// `part` has a row for each member of `side` from `first` on, and `whole` one for each index.
struct ExchangeRows {
  Matrix part;
  Matrix whole;
  Side side;
  int first;
  bool adds_to_whole;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    double& in_whole = whole(side.index(first + static_cast<int>(row)), column);
    if (adds_to_whole) {
      in_whole += part(row, column);
    } else {
      part(row, column) = in_whole;
    }
  }
};

/// `whole` has a row for each point of a group, and `part` one for each point of its `first` axes.
struct SubtractRows {
  Matrix whole;
  Matrix part;
  AxisSubset first;
  AxisSubset others;

  VLASTA_FORMULA void operator()(std::int64_t of_first, std::int64_t of_others) const {
    const int row =
        first.offset(static_cast<int>(of_first)) + others.offset(static_cast<int>(of_others));
    for (int column = 0; column < whole.columns; ++column)
      whole(row, column) -= part(of_first, column);
  }
};

template <class Device>
void fill(Device& device, const Matrix& to, double value) {
  for_each(device, to.rows, to.columns, FillMatrix{to, value});
}

/// to = first + weight × second.
template <class Device>
void combine(Device& device, const Matrix& to, const Matrix& first, double weight,
             const Matrix& second) {
  for_each(device, to.rows, to.columns, CombineMatrices{to, first, second, weight});
}

template <class Device>
void copy(Device& device, const Matrix& to, const Matrix& from) {
  combine(device, to, from, 0, from);
}

template <class Device>
void add_noise(Device& device, const Matrix& to, const Matrix& from, double amplitude,
               std::uint64_t seed) {
  for_each(device, to.rows, to.columns, AddNoise{to, from, amplitude, seed});
}

/// The rows of `whole` for some members of a side. They are copied to `room` only if they lie
/// apart.
template <class Device>
Matrix rows_for(Device& device, const Matrix& whole, const Side& side, Range members,
                double* room) {
  const int first = side.index(members.begin);
  if (side.is_contiguous()) return whole.some_rows({first, first + members.size()});
  const Matrix part{room, members.size(), whole.columns};
  for_each(device, part.rows, part.columns, ExchangeRows{part, whole, side, members.begin, false});
  return part;
}

template <class Device>
void add_rows(Device& device, const Matrix& whole, const Side& side, const Matrix& part) {
  for_each(device, part.rows, part.columns, ExchangeRows{part, whole, side, 0, true});
}

}  // namespace vlasta::pca
