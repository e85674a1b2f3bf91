#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/devices.hpp"

struct CUgraphExec_st;

namespace vlasta::inline codelets {

/// Launches a run of small kernels as one graph, which takes a fraction of the time.
class Replay {
 public:
  /// `launch` must queue the same work whenever `arrays` are the same.
  void run(Cuda& device, const std::vector<const double*>& arrays,
           const std::function<void()>& launch);

 private:
  std::vector<const double*> arrays_;
  std::shared_ptr<CUgraphExec_st> graph_;
};

/// Loads the code of the kernels that `launch` queues, and runs none. CUDA would otherwise load it
/// in the middle of the first step.
void load_kernels(Cuda& device, const std::function<void()>& launch);

}  // namespace vlasta::inline codelets
