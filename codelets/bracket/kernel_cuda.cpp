#include "codelets/bracket/kernel.hpp"
#include "runtime/cuda_check.hpp"

namespace vlasta::inline codelets {

void BracketKernel::clear_spares(Cuda& device) const {
  for (double* spare : device.spares.at(steps_.gradients_size()))
    check(cudaMemsetAsync(spare, 0, steps_.gradients_size() * sizeof(double), device.stream));
}

PaddedWork BracketKernel::work_on(Cuda& device) const {
  const std::vector<double*>& zeroed = device.spares.at(steps_.gradients_size());
  return {zeroed[0], zeroed[1], device.scratch.data()};
}

}  // namespace vlasta::inline codelets
