#include "codelets/common/simd.hpp"

#include <array>
#include <cstdlib>
#ifdef __x86_64__
#include <pmmintrin.h>
#elif defined(__aarch64__)
#include <fpu_control.h>
#endif

namespace vlasta::inline codelets {
namespace {

SimdLevel best_level() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) return SimdLevel::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return SimdLevel::avx2;
#endif
  return SimdLevel::baseline;
}

SimdLevel chosen_level() {
  const char* cap = std::getenv("VLASTA_SIMD");
  for (const SimdLevel level : {SimdLevel::baseline, SimdLevel::avx2}) {
    if (cap != nullptr && cap == name_of(level) && level < best_level()) return level;
  }
  return best_level();
}

}  // namespace

SimdLevel& simd_level() {
  static SimdLevel level = chosen_level();
  return level;
}

std::string_view name_of(SimdLevel level) {
  constexpr std::array names{"baseline", "avx2", "avx512"};
  return names[static_cast<int>(level)];
}

#ifdef __x86_64__
FlushDenormals::FlushDenormals() : saved_(_mm_getcsr()) {
  _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}
FlushDenormals::~FlushDenormals() { _mm_setcsr(saved_); }
#elif defined(__aarch64__)
FlushDenormals::FlushDenormals() {
  constexpr unsigned flush_to_zero = 1U << 24;
  _FPU_GETCW(saved_);
  _FPU_SETCW(saved_ | flush_to_zero);
}
FlushDenormals::~FlushDenormals() { _FPU_SETCW(saved_); }
#else
FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;
#endif

}  // namespace vlasta::inline codelets
