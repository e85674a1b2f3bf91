#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

template <int Lanes, class Real = double>
struct VectorOf {
  using Type [[gnu::vector_size(sizeof(Real) * Lanes)]] = Real;
};

template <class Vector>
inline constexpr int lanes_of = sizeof(Vector) / sizeof(ScalarOf<Vector>);

template <class Real, class Vector, int... Lane>
auto convert_lanes(const Vector& vector, std::integer_sequence<int, Lane...> /*lanes*/) {
  // GCC makes one instruction of this, and four of __builtin_convertvector.
  return typename VectorOf<sizeof...(Lane), Real>::Type{static_cast<Real>(vector[Lane])...};
}

/// Lane by lane, between floats and doubles.
template <class Real, class Vector>
auto convert(const Vector& vector) {
  if constexpr (std::is_arithmetic_v<Vector>) {
    return static_cast<Real>(vector);
  } else if constexpr (std::is_same_v<Real, ScalarOf<Vector>>) {
    return vector;
  } else {
    return convert_lanes<Real>(vector, std::make_integer_sequence<int, lanes_of<Vector>>{});
  }
}

/// Loads and stores convert if the memory has another precision than the vector.
template <class Vector, class Real>
Vector load(const Real* from) {
  decltype(convert<Real>(Vector{})) vector;
  std::memcpy(&vector, from, sizeof(vector));
  return convert<ScalarOf<Vector>>(vector);
}

template <class Vector, class Real>
void store(Real* to, const Vector& vector) {
  using Stored = decltype(convert<Real>(vector));
  using Unaligned [[gnu::aligned(sizeof(Real))]] = Stored;
  *reinterpret_cast<Unaligned*>(to) = convert<Real>(vector);
}

template <class Vector>
Vector broadcast(double value) {
  return static_cast<ScalarOf<Vector>>(value) - Vector{};
}

/// Written for the compiler to vectorise, under `with_simd`.
template <class Real>
void add_scaled(double weight, const Real* __restrict from, double* __restrict to,
                std::ptrdiff_t count) {
  for (std::ptrdiff_t index = 0; index < count; ++index) to[index] += weight * from[index];
}

/// Several vectors that act as one, so that a recurrence has independent work to overlap.
template <class Vector, int Count>
struct Pack {
  Vector part[Count];

  template <class Real>
  static Pack load_from(const Real* from) {
    return each([&](int index) { return load<Vector>(from + index * lanes_of<Vector>); });
  }
  template <class Real>
  void store_to(Real* to) const {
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
  friend Pack operator*(ScalarOf<Vector> factor, const Pack& pack) {
    return each([&](int index) { return factor * pack.part[index]; });
  }
};

template <class Vector, int Count>
struct Scalar<Pack<Vector, Count>> : Scalar<Vector> {};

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
template <class Real, class Kernel>
[[gnu::flatten, gnu::noinline]] auto run_baseline(const Kernel& kernel) {
  return kernel.template operator()<typename VectorOf<16 / sizeof(Real), Real>::Type>();
}

#ifdef __x86_64__
template <class Real, class Kernel>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] auto run_avx2(const Kernel& kernel) {
  return kernel.template operator()<typename VectorOf<32 / sizeof(Real), Real>::Type>();
}

template <class Real, class Kernel>
[[gnu::target("avx2,fma,bmi2,avx512f,avx512dq,avx512vl"), gnu::flatten]] auto run_avx512(
    const Kernel& kernel) {
  return kernel.template operator()<typename VectorOf<64 / sizeof(Real), Real>::Type>();
}
#endif

}  // namespace simd_detail

/// Calls `kernel.operator()<Vector>()`, compiled for the widest vectors of `Real` that the
/// processor has.
template <class Real = double, class Kernel>
auto with_simd(const Kernel& kernel) {
#ifdef __x86_64__
  static const SimdLevel& level = simd_level();
  if (level == SimdLevel::avx512) return simd_detail::run_avx512<Real>(kernel);
  if (level == SimdLevel::avx2) return simd_detail::run_avx2<Real>(kernel);
#endif
  return simd_detail::run_baseline<Real>(kernel);
}

/// Treats values under 1e-308, and floats under 1e-38, as zero while it lives. The tails of a cold
/// beam are full of them, and each would cost a hundred cycles.
class FlushDenormals {
 public:
  FlushDenormals();
  ~FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  unsigned saved_ = 0;
};

}  // namespace vlasta::inline codelets
