#pragma once

#include "codelets/common/launch.cuh"

// Thread-block clusters came with Hopper. Code for older cards is only launched in clusters of one.

namespace vlasta::inline codelets {

/// A barrier over the `blocks` of a cluster, which publishes their shared memory.
__device__ __forceinline__ void sync_cluster(int blocks) {
  if (blocks == 1) return __syncthreads();
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
  // A plain release would wait for all the thread's stores to global memory.
  asm volatile(
      "fence.release.sync_restrict::shared::cta.cluster;"
      "barrier.cluster.arrive.relaxed;"
      "barrier.cluster.wait;" ::
          : "memory");
#elif __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
}

/// The same place in the shared memory of another block of the cluster.
template <class T>
__device__ __forceinline__ T* in_block(T* shared, [[maybe_unused]] int rank) {
#if __CUDA_ARCH__ >= 900
  return static_cast<T*>(__cluster_map_shared_rank(shared, rank));
#else
  return shared;
#endif
}

/// A kernel, with the shape of its blocks and clusters.
template <class Kernel>
struct ClusterLaunch {
  Kernel kernel;
  int threads;
  std::size_t shared_bytes;
  int cluster;

  /// How many blocks the GPU runs at once: none, if it or the kernel's code has no such clusters.
  int resident() const {
    if (shared_bytes > shared_memory_limit() || cluster > largest_cluster) return 0;
    if (cluster == 1) return resident_blocks(kernel, threads, shared_bytes);
    cudaFuncAttributes code{};
    check(cudaFuncGetAttributes(&code, kernel));
    if (code.ptxVersion < 90) return 0;
    cudaLaunchAttribute size{};
    const cudaLaunchConfig_t launch = configure(cluster, nullptr, size);
    int clusters = 0;
    check(cudaOccupancyMaxActiveClusters(&clusters, kernel, &launch));
    return clusters * cluster;
  }

  template <class... Arguments>
  void run(Cuda& device, dim3 blocks, const Arguments&... arguments) const {
    cudaLaunchAttribute size{};
    const cudaLaunchConfig_t launch = configure(blocks, device.stream, size);
    check(cudaLaunchKernelEx(&launch, kernel, arguments...));
  }

 private:
  static constexpr int largest_portable_cluster = 8;
  static constexpr int largest_cluster = 16;

  cudaLaunchConfig_t configure(dim3 blocks, cudaStream_t stream, cudaLaunchAttribute& size) const {
    allow_shared_memory(kernel, shared_bytes);
    if (cluster > largest_portable_cluster)
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    size.id = cudaLaunchAttributeClusterDimension;
    size.val.clusterDim = {static_cast<unsigned>(cluster), 1, 1};
    return {blocks, dim3(threads), shared_bytes, stream, &size, cluster > 1 ? 1U : 0U};
  }
};

}  // namespace vlasta::inline codelets
