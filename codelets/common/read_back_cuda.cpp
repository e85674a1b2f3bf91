#include "codelets/common/read_back.hpp"
#include "runtime/cuda_check.hpp"

namespace vlasta::inline codelets {

void read_back(Cuda& device, const double* from, std::span<double> to) {
  check(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, device.stream));
  check(cudaStreamSynchronize(device.stream));
}

}  // namespace vlasta::inline codelets
