#pragma once

#include <cstdint>
#include <type_traits>

// Written as conditions, these accesses become branches, with one load in flight at a time.

/// Defines `name(wanted, address)`, for doubles and floats, which gives zero where not wanted.
#define VLASTA_LOAD_IF(name, instruction)                                                   \
  __device__ __forceinline__ double name(bool wanted, const double* address) {              \
    double value = 0;                                                                       \
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p " instruction ".f64 %0, [%1]; }" \
                 : "+d"(value)                                                              \
                 : "l"(address), "r"(+wanted));                                             \
    return value;                                                                           \
  }                                                                                         \
  __device__ __forceinline__ float name(bool wanted, const float* address) {                \
    float value = 0;                                                                        \
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p " instruction ".f32 %0, [%1]; }" \
                 : "+f"(value)                                                              \
                 : "l"(address), "r"(+wanted));                                             \
    return value;                                                                           \
  }

namespace vlasta::inline codelets {

/// From an array that the kernel does not write.
VLASTA_LOAD_IF(load_if, "ld.global.nc")
/// Sees what other blocks have written.
VLASTA_LOAD_IF(load_from_l2_if, "ld.global.cg")
/// Also brings the 256 bytes around the value into L2, for the blocks that run beside this one.
VLASTA_LOAD_IF(load_widely_if, "ld.global.cg.L2::256B")

#undef VLASTA_LOAD_IF

/// Starts a copy of 4, 8 or 16 bytes to shared memory. Only the widest can go past L1.
template <int Bytes>
__device__ __forceinline__ void start_copy_if(bool wanted, void* shared, const void* global) {
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (Bytes == 16) {
    asm volatile(
        "{ .reg .pred p; setp.ne.s32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16; }"
        :
        : "r"(to), "l"(global), "r"(+wanted));
  } else {
    asm volatile(
        "{ .reg .pred p; setp.ne.s32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], %3; }"
        :
        : "r"(to), "l"(global), "r"(+wanted), "n"(Bytes));
  }
}

__device__ __forceinline__ void store_if(bool wanted, double* address, double value) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p st.global.cs.f64 [%0], %1; }"
               :
               : "l"(address), "d"(value), "r"(+wanted));
}
__device__ __forceinline__ void store_if(bool wanted, float* address, float value) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p st.global.cs.f32 [%0], %1; }"
               :
               : "l"(address), "f"(value), "r"(+wanted));
}

/// How soon L2 gives up what a store has written.
struct CachePolicy {
  std::uint64_t bits;
};
__device__ __forceinline__ CachePolicy evict_first() {
  CachePolicy policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy.bits));
  return policy;
}
__device__ __forceinline__ CachePolicy evict_normally() {
  CachePolicy policy;
  asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(policy.bits));
  return policy;
}

__device__ __forceinline__ void store_if(bool wanted, double* address, double value,
                                         CachePolicy policy) {
  asm volatile(
      "{ .reg .pred p; setp.ne.s32 p, %2, 0; @p st.global.L2::cache_hint.f64 [%0], %1, %3; }"
      :
      : "l"(address), "d"(value), "r"(+wanted), "l"(policy.bits));
}
__device__ __forceinline__ void store_if(bool wanted, float* address, float value,
                                         CachePolicy policy) {
  asm volatile(
      "{ .reg .pred p; setp.ne.s32 p, %2, 0; @p st.global.L2::cache_hint.f32 [%0], %1, %3; }"
      :
      : "l"(address), "f"(value), "r"(+wanted), "l"(policy.bits));
}

}  // namespace vlasta::inline codelets
