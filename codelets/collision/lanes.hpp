#pragma once

#include <functional>

#include "codelets/common/simd.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace vlasta::inline codelets {

/// Some instructions of each width. In a function that was not itself compiled for wide vectors,
/// GCC works these out lane by lane.
template <int Width>
struct Instructions {
  using Vector = typename VectorOf<Width>::Type;

  static Vector fill(double value) { return broadcast<Vector>(value); }
  static Vector least(Vector a, Vector b) { return a < b ? a : b; }
  static Vector greatest(Vector a, Vector b) { return a > b ? a : b; }
  static Vector multiply_add(Vector a, Vector b, Vector c) { return a * b + c; }
};

#ifdef __x86_64__
template <>
struct Instructions<4> {
  [[gnu::target("avx2")]] static __m256d fill(double value) { return _mm256_set1_pd(value); }
  [[gnu::target("avx2")]] static __m256d least(__m256d a, __m256d b) { return _mm256_min_pd(a, b); }
  [[gnu::target("avx2")]] static __m256d greatest(__m256d a, __m256d b) {
    return _mm256_max_pd(a, b);
  }
  [[gnu::target("avx2,fma")]] static __m256d multiply_add(__m256d a, __m256d b, __m256d c) {
    return _mm256_fmadd_pd(a, b, c);
  }
};

template <>
struct Instructions<8> {
  [[gnu::target("avx512f")]] static __m512d fill(double value) { return _mm512_set1_pd(value); }
  [[gnu::target("avx512f")]] static __m512d least(__m512d a, __m512d b) {
    return _mm512_maskz_min_pd(0xff, a, b);
  }
  [[gnu::target("avx512f")]] static __m512d greatest(__m512d a, __m512d b) {
    return _mm512_maskz_max_pd(0xff, a, b);
  }
  [[gnu::target("avx512f")]] static __m512d multiply_add(__m512d a, __m512d b, __m512d c) {
    return _mm512_fmadd_pd(a, b, c);
  }
};
#endif

/// A Pack with all the arithmetic that collisions do with a double.
template <class Vector, int Count>
struct Lanes : Pack<Vector, Count> {
  using Base = Pack<Vector, Count>;
  using Native = Instructions<lanes_of<Vector>>;

  Lanes() = default;
  Lanes(const Base& pack) : Base(pack) {}
  Lanes(double value) : Base(Base::each([&](int) { return Native::fill(value); })) {}

  template <class Function, class... Operands>
  static Lanes apply(const Function& function, const Operands&... operands) {
    return Base::each([&](int index) { return function(operands.part[index]...); });
  }

  friend Lanes operator+(const Lanes& left, const Lanes& right) {
    return apply(std::plus{}, left, right);
  }
  friend Lanes operator-(const Lanes& left, const Lanes& right) {
    return apply(std::minus{}, left, right);
  }
  friend Lanes operator*(const Lanes& left, const Lanes& right) {
    return apply(std::multiplies{}, left, right);
  }
  friend Lanes operator*(double left, const Lanes& right) { return Lanes(left) * right; }
  friend Lanes reciprocal(const Lanes& value) { return apply(std::divides{}, Lanes(1), value); }
  friend Lanes least(const Lanes& left, const Lanes& right) {
    return apply([](Vector a, Vector b) { return Native::least(a, b); }, left, right);
  }
  friend Lanes greatest(const Lanes& left, const Lanes& right) {
    return apply([](Vector a, Vector b) { return Native::greatest(a, b); }, left, right);
  }
  friend Lanes magnitude(const Lanes& value) { return greatest(value, 0 - value); }
  friend Lanes multiply_add(const Lanes& left, const Lanes& right, const Lanes& term) {
    return apply([](Vector a, Vector b, Vector c) { return Native::multiply_add(a, b, c); }, left,
                 right, term);
  }
  friend Lanes if_less(const Lanes& left, const Lanes& right, const Lanes& then,
                       const Lanes& otherwise) {
    return apply([](Vector a, Vector b, Vector c, Vector d) { return a < b ? c : d; }, left, right,
                 then, otherwise);
  }
};

}  // namespace vlasta::inline codelets
