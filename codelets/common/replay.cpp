#include "codelets/common/replay.hpp"

#include "runtime/cuda_check.hpp"

namespace vlasta::inline codelets {
namespace {

std::shared_ptr<CUgraph_st> capture(Cuda& device, const std::function<void()>& launch) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(device.stream, cudaStreamCaptureModeRelaxed));
  launch();
  check(cudaStreamEndCapture(device.stream, &graph));
  return {graph, cudaGraphDestroy};
}

}  // namespace

void Replay::run(Cuda& device, const std::vector<const double*>& arrays,
                 const std::function<void()>& launch) {
  if (arrays != arrays_) {
    cudaGraphExec_t graph = nullptr;
    check(cudaGraphInstantiate(&graph, capture(device, launch).get(), 0));
    graph_ = {graph, cudaGraphExecDestroy};
    arrays_ = arrays;
  }
  check(cudaGraphLaunch(graph_.get(), device.stream));
}

void load_kernels(Cuda& device, const std::function<void()>& launch) { capture(device, launch); }

}  // namespace vlasta::inline codelets
