#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

struct CUstream_st;

namespace vlasta::inline runtime {

inline constexpr bool built_with_cuda = VLASTA_CUDA;
inline constexpr int max_gpus = 16;

/// What a kernel may use of the core that runs it. Kernels are overloaded on Cpu and Cuda.
struct Cpu {
  std::span<double> scratch;
};

/// The same for a GPU. Kernels queue their work on `stream` and return at once.
struct Cuda {
  int index = 0;
  CUstream_st* stream = nullptr;
  std::span<double> scratch;
  /// Spare device arrays, by their capacity, for kernels that cannot work in place.
  std::map<std::size_t, std::vector<double*>> spares;
};

}  // namespace vlasta::inline runtime
