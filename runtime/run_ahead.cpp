#include "runtime/run_ahead.hpp"

#include <atomic>

#include "runtime/cuda_check.hpp"

namespace vlasta::inline runtime {
namespace {

std::atomic<RunAhead*> leading = nullptr;

}  // namespace

RunAhead::RunAhead() {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  leading = this;
}

RunAhead::~RunAhead() {
  leading = nullptr;
  for (const auto& [replica, event] : last_writes_) cudaEventDestroy(event);
  cudaStreamDestroy(stream_);
}

void RunAhead::catch_up(CUstream_st* other, const void* fetched) {
  RunAhead* ahead = leading;
  if (ahead == nullptr) return;
  const std::scoped_lock lock(ahead->mutex_);
  cudaEvent_t& event = ahead->last_writes_[fetched];
  const bool is_new = event == nullptr;
  if (is_new) cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  if (is_new || fetched == nullptr) cudaEventRecord(event, ahead->stream_);
  cudaStreamWaitEvent(other, event);
}

void RunAhead::note_written(const void* replica) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = last_writes_.find(replica); known != last_writes_.end())
    check(cudaEventRecord(known->second, stream_));
}

}  // namespace vlasta::inline runtime
