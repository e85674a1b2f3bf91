#pragma once

#include <type_traits>
#include <utility>

/// Formulas are written once, for numbers on a GPU and for SIMD vectors on a CPU.
#ifdef __CUDACC__
#define VLASTA_FORMULA __host__ __device__ __forceinline__
#else
#define VLASTA_FORMULA inline
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define VLASTA_UNROLL _Pragma("unroll")
#define VLASTA_UNROLL_BY_8 _Pragma("unroll 8")
#define VLASTA_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define VLASTA_UNROLL
#define VLASTA_UNROLL_BY_8
#define VLASTA_NO_UNROLL
#else
#define VLASTA_UNROLL _Pragma("GCC unroll 16")
#define VLASTA_UNROLL_BY_8 _Pragma("GCC unroll 8")
#define VLASTA_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace vlasta::inline codelets {

/// The axes of space, or those of velocity, are a group.
inline constexpr int max_group_axes = 3;

template <class Value>
struct Scalar {
  using Type = Value;
};
template <class Vector>
requires requires(Vector vector) { vector[0]; }
struct Scalar<Vector> {
  using Type = std::remove_cvref_t<decltype(std::declval<Vector>()[0])>;
};
/// The double or float that a number, a vector or a pack of vectors is made of.
template <class Value>
using ScalarOf = typename Scalar<Value>::Type;

template <class Value>
VLASTA_FORMULA Value smaller(const Value& left, const Value& right) {
  return left < right ? left : right;
}
/// Keeps a `left` that is not a number.
template <class Value>
VLASTA_FORMULA Value larger(const Value& left, const Value& right) {
  return left < right ? right : left;
}

/// The remainder that is never negative.
VLASTA_FORMULA int wrap(int index, int period) {
  if (index < 0) index += period;
  if (index >= period) index -= period;
  if (static_cast<unsigned>(index) < static_cast<unsigned>(period)) return index;
  const int remainder = index % period;
  return remainder < 0 ? remainder + period : remainder;
}

}  // namespace vlasta::inline codelets
