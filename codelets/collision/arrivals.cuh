#pragma once

#include <cstdint>

namespace vlasta::inline codelets {

/// Counts the bytes that other blocks of a cluster store into this one's shared memory. These are
/// Hopper's mbarrier instructions, which <cuda/ptx> offers only from CUDA 12.5 on.
class ArrivalCount {
 public:
  __device__ void start() {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address_of(this)) : "memory");
  }
  /// One thread calls it for each round.
  __device__ void expect(std::uint32_t bytes) {
    asm volatile("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], %1;" ::"r"(
                     address_of(this)),
                 "r"(bytes)
                 : "memory");
  }
  /// Stores `value` at `place`, and counts it. Both lie in the same block, which may be another.
  __device__ void deliver(double* place, double value) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.f64 [%0], %1, [%2];" ::"r"(
            address_of(place)),
        "d"(value), "r"(address_of(this))
        : "memory");
  }
  __device__ bool has_completed(std::uint32_t parity) {
    std::uint32_t done = 0;
    asm volatile(
        "{ .reg .pred done; mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;"
        " selp.b32 %0, 1, 0, done; }"
        : "=r"(done)
        : "r"(address_of(this)), "r"(parity)
        : "memory");
    return done != 0;
  }

 private:
  __device__ static std::uint32_t address_of(const void* shared) {
    return static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
  }

  [[maybe_unused]] std::uint64_t state_;
};

}  // namespace vlasta::inline codelets
