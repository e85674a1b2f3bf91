#include "runtime/run_ahead.hpp"

#include <atomic>

#include "runtime/cuda_check.hpp"

namespace vlasta::inline runtime {
namespace {

std::atomic<cudaStream_t> leading = nullptr;

}  // namespace

RunAhead::RunAhead() {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  leading = stream_;
}

RunAhead::~RunAhead() {
  leading = nullptr;
  cudaStreamDestroy(stream_);
}

void RunAhead::catch_up(CUstream_st* other) {
  if (leading == nullptr) return;
  cudaEvent_t queued = nullptr;
  cudaEventCreateWithFlags(&queued, cudaEventDisableTiming);
  cudaEventRecord(queued, leading);
  cudaStreamWaitEvent(other, queued);
  cudaEventDestroy(queued);
}

}  // namespace vlasta::inline runtime
