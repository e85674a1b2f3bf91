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

void BracketKernel::run(Cuda& device, const BracketBatch& batch, const Strip& g,
                        const Strip& result) const {
  const PaddedWork work = work_on(device);
  steps_.for_each_chunk(batch.groups, [&](Range chunk) {
    steps_.pad(device, batch, g, chunk, work);
    steps_.to_points(device, work);
    steps_.multiply(device, chunk, work);
    steps_.to_waves(device, work);
    steps_.truncate(device, chunk, work, result);
  });
}

}  // namespace vlasta::inline codelets
