#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace vlasta::inline runtime {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
  }
}

}  // namespace vlasta::inline runtime
