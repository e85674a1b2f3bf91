#include <starpu.h>

#include <limits>
#include <utility>

#include "runtime/cuda_check.hpp"
#include "runtime/timing.hpp"

namespace vlasta::inline runtime {
namespace {

cudaEvent_t record_event(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, stream);
  return event;
}

double microseconds_between(cudaEvent_t from, cudaEvent_t to) {
  float milliseconds = 0;
  check(cudaEventSynchronize(to));
  check(cudaEventElapsedTime(&milliseconds, from, to));
  return 1e3 * milliseconds;
}

}  // namespace

GpuTimer::GpuTimer(Timing* timing, CUstream_st* stream) : timing_(timing), stream_(stream) {
  if (timing_ == nullptr) return;
  timing_->worker = starpu_worker_get_id();
  timing_->start_event = record_event(stream_);
}

GpuTimer::~GpuTimer() {
  if (timing_ != nullptr) timing_->end_event = record_event(stream_);
}

GpuMoment mark_moment(CUstream_st* stream) {
  GpuMoment best;
  double quickest = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 20; ++attempt) {
    const double before = now_in_microseconds();
    GpuMoment moment{record_event(stream), 0};
    check(cudaEventSynchronize(moment.event));
    const double after = now_in_microseconds();
    moment.time = (before + after) / 2;
    if (after - before < quickest) {
      quickest = after - before;
      std::swap(best, moment);
    }
    if (moment.event != nullptr) cudaEventDestroy(moment.event);
  }
  return best;
}

void resolve_events(std::span<Timing* const> timings, GpuMoment first, GpuMoment last) {
  // CUDA gives intervals as floats, so each is measured from the event before it.
  GpuMoment anchor{first.event, 0};
  const auto advance = [&](cudaEvent_t event) {
    anchor.time += microseconds_between(anchor.event, event);
    cudaEventDestroy(std::exchange(anchor.event, event));
    return anchor.time;
  };
  for (Timing* timing : timings) {
    timing->start = advance(timing->start_event);
    timing->end = advance(timing->end_event);
  }
  const double host_rate = (last.time - first.time) / advance(last.event);
  cudaEventDestroy(last.event);
  for (Timing* timing : timings) {
    *timing = {timing->worker, first.time + host_rate * timing->start,
               first.time + host_rate * timing->end};
  }
}

}  // namespace vlasta::inline runtime
