#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "codelets/common/portable.hpp"

namespace vlasta {

template <int Lanes>
struct VectorOf {
  using Type [[gnu::vector_size(8 * Lanes)]] = double;
};

template <class Vector>
inline constexpr int lanes_of = sizeof(Vector) / sizeof(double);

template <class Vector>
Vector load(const double* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof(vector));
  return vector;
}

template <class Vector>
void store(double* to, const Vector& vector) {
  using Unaligned [[gnu::aligned(8)]] = Vector;
  *reinterpret_cast<Unaligned*>(to) = vector;
}

template <class Vector>
Vector broadcast(double value) {
  return value - Vector{};
}

/// Written for the compiler to vectorise, under `with_simd`.
inline void add_scaled(double weight, const double* __restrict from, double* __restrict to,
                       std::ptrdiff_t count) {
  for (std::ptrdiff_t index = 0; index < count; ++index) to[index] += weight * from[index];
}

/// Several vectors that act as one, so that a recurrence has independent work to overlap.
template <class Vector, int Count>
struct Pack {
  Vector part[Count];

  static Pack load_from(const double* from) {
    return each([&](int index) { return load<Vector>(from + index * lanes_of<Vector>); });
  }
  void store_to(double* to) const {
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) store(to + index * lanes_of<Vector>, part[index]);
  }

  template <class Make>
  static Pack each(const Make& make) {
    Pack pack;
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) pack.part[index] = make(index);
    return pack;
  }
  friend Pack operator+(const Pack& left, const Pack& right) {
    return each([&](int index) { return left.part[index] + right.part[index]; });
  }
  friend Pack operator-(const Pack& left, const Pack& right) {
    return each([&](int index) { return left.part[index] - right.part[index]; });
  }
  friend Pack operator*(const Pack& left, const Pack& right) {
    return each([&](int index) { return left.part[index] * right.part[index]; });
  }
  friend Pack operator*(double factor, const Pack& pack) {
    return each([&](int index) { return factor * pack.part[index]; });
  }
};

/// Transposes a square of values, held as one vector a row.
template <class Vector, int Span = 1>
void transpose_square(Vector (&rows)[lanes_of<Vector>]) {
  constexpr int lanes = lanes_of<Vector>;
  if constexpr (Span < lanes) {
    const auto swap_blocks =
        []<int... Lane>(Vector & top, Vector & bottom, std::integer_sequence<int, Lane...>) {
      const Vector upper =
          __builtin_shufflevector(top, bottom, ((Lane & Span) ? lanes + Lane - Span : Lane)...);
      bottom =
          __builtin_shufflevector(top, bottom, ((Lane & Span) ? lanes + Lane : Lane + Span)...);
      top = upper;
    };
    VLASTA_UNROLL
    for (int row = 0; row < lanes; ++row) {
      if ((row & Span) == 0) {
        swap_blocks(rows[row], rows[row | Span], std::make_integer_sequence<int, lanes>{});
      }
    }
    transpose_square<Vector, 2 * Span>(rows);
  }
}

/// `from(r)` and `to(c)` give the rows of a matrix and of its transpose. Calls `after_square()` as
/// it goes.
template <class Vector, class From, class To, class AfterSquare>
void transpose_rectangle(int rows, int columns, const From& from, const To& to,
                         const AfterSquare& after_square) {
  constexpr int lanes = lanes_of<Vector>;
  if (rows < lanes || columns < lanes) {
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) to(column)[row] = from(row)[column];
    }
    return;
  }
  // The last squares overlap the ones before, rather than leave a ragged edge.
  for (int next_row = 0; next_row < rows; next_row += lanes) {
    const int row = std::min(next_row, rows - lanes);
    for (int next_column = 0; next_column < columns; next_column += lanes) {
      const int column = std::min(next_column, columns - lanes);
      Vector square[lanes];
      VLASTA_UNROLL
      for (int lane = 0; lane < lanes; ++lane)
        square[lane] = load<Vector>(from(row + lane) + column);
      transpose_square(square);
      VLASTA_UNROLL
      for (int lane = 0; lane < lanes; ++lane) store(to(column + lane) + row, square[lane]);
      after_square();
    }
  }
}

enum class SimdLevel { baseline, avx2, avx512 };

/// The best that this processor has, unless the variable VLASTA_SIMD names a lower one.
SimdLevel& simd_level();
std::string_view name_of(SimdLevel level);

namespace simd_detail {

// `flatten` compiles the whole kernel, formulas included, for the entry point's instruction set.
template <class Kernel>
[[gnu::flatten, gnu::noinline]] auto run_baseline(const Kernel& kernel) {
  return kernel.template operator()<VectorOf<2>::Type>();
}

#ifdef __x86_64__
template <class Kernel>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] auto run_avx2(const Kernel& kernel) {
  return kernel.template operator()<VectorOf<4>::Type>();
}

template <class Kernel>
[[gnu::target("avx2,fma,bmi2,avx512f,avx512dq,avx512vl"), gnu::flatten]] auto run_avx512(
    const Kernel& kernel) {
  return kernel.template operator()<VectorOf<8>::Type>();
}
#endif

}  // namespace simd_detail

/// Calls `kernel.operator()<Vector>()`, compiled for the widest vectors that the processor has.
template <class Kernel>
auto with_simd(const Kernel& kernel) {
#ifdef __x86_64__
  static const SimdLevel& level = simd_level();
  if (level == SimdLevel::avx512) return simd_detail::run_avx512(kernel);
  if (level == SimdLevel::avx2) return simd_detail::run_avx2(kernel);
#endif
  return simd_detail::run_baseline(kernel);
}

/// Treats values under 1e-308 as zero while it lives. The tails of a cold beam are full of them,
/// and each would cost a hundred cycles.
class FlushDenormals {
 public:
  FlushDenormals();
  ~FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  unsigned saved_ = 0;
};

}  // namespace vlasta
