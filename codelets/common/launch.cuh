#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "codelets/common/scratch.hpp"
#include "codelets/common/strip.hpp"
#include "runtime/cuda_check.hpp"
#include "runtime/devices.hpp"
#include "runtime/range.hpp"
#include "runtime/shortcuts.hpp"

namespace vlasta::inline codelets {

inline constexpr int warp = 32;

inline int gpu_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// The dynamic shared memory that a block may ask for, beside a little static.
inline std::size_t shared_memory_limit() {
  static const bool takes_all = takes_shortcut("large_shared_memory");
  constexpr int on_every_gpu = 99 << 10;
  return (takes_all ? gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) : on_every_gpu) - 2048;
}

template <class Kernel>
void allow_shared_memory(Kernel kernel, std::size_t bytes) {
  if (bytes <= 46 * 1024) return;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)));
}

/// How many blocks of a kernel the whole GPU runs at once.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes) {
  allow_shared_memory(kernel, shared_bytes);
  int on_one = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_one, kernel, threads, shared_bytes));
  return std::max(on_one, 1) * gpu_attribute(cudaDevAttrMultiProcessorCount);
}

/// The device, with a view of its scratch that `take_scratch` may use up.
inline Cuda borrow(const Cuda& device) { return {device.index, device.stream, device.scratch, {}}; }

template <class T = double>
T* take_scratch(Cuda& borrowed, std::size_t count) {
  Scratch scratch(borrowed.scratch);
  T* piece = scratch.take<T>(count);
  borrowed.scratch = scratch.left();
  return piece;
}

__device__ __forceinline__ void prefetch_to_l2(const void* values) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(values));
}

/// A plain store might be to shared memory, and would hold up the loads from there that follow it.
__device__ __forceinline__ void store_to_global(double* address, double value) {
  asm volatile("st.global.cs.f64 [%0], %1;" : : "l"(address), "d"(value));
}
__device__ __forceinline__ void store_to_global(float* address, float value) {
  asm volatile("st.global.cs.f32 [%0], %1;" : : "l"(address), "f"(value));
}

/// Joins one value from each thread of a block, always in the same order. Thread 0 gets the result.
template <class Join>
__device__ double join_over_block(double value, const Join& join) {
  __shared__ double of_warps[warp];
  for (int distance = warp / 2; distance > 0; distance /= 2) {
    value = join(value, __shfl_down_sync(~0U, value, distance));
  }
  __syncthreads();
  if (threadIdx.x % warp == 0) of_warps[threadIdx.x / warp] = value;
  __syncthreads();
  for (unsigned other = 1; threadIdx.x == 0 && other < blockDim.x / warp; ++other) {
    value = join(value, of_warps[other]);
  }
  return value;
}

/// In a block of warps, sums each lane's values over the warps. The first warp gets the result.
template <int Threads>
__device__ double sum_over_warps(double value) {
  __shared__ double of_threads[Threads];
  of_threads[threadIdx.x] = value;
  __syncthreads();
  for (unsigned other = threadIdx.x + warp; threadIdx.x < warp && other < blockDim.x;
       other += warp) {
    value += of_threads[other];
  }
  return value;
}

}  // namespace vlasta::inline codelets
