#pragma once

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
  /// It holds up to 2^51.
  static Vector rounded_down(Vector a) {
    const Vector nearest = (a + 0x1.8p52) - 0x1.8p52;
    return nearest > a ? nearest - 1 : nearest;
  }
  /// A bit for each lane in which they are not equal.
  static unsigned differing(Vector a, Vector b) {
    unsigned bits = 0;
    for (int lane = 0; lane < Width; ++lane) bits |= unsigned{a[lane] != b[lane]} << lane;
    return bits;
  }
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
  [[gnu::target("avx2")]] static __m256d rounded_down(__m256d a) { return _mm256_floor_pd(a); }
  [[gnu::target("avx2")]] static unsigned differing(__m256d a, __m256d b) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_NEQ_UQ));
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
  [[gnu::target("avx512f")]] static __m512d rounded_down(__m512d a) {
    return _mm512_maskz_roundscale_pd(0xff, a, _MM_FROUND_FLOOR);
  }
  [[gnu::target("avx512f")]] static unsigned differing(__m512d a, __m512d b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_NEQ_UQ);
  }
};
#endif

}  // namespace vlasta::inline codelets
