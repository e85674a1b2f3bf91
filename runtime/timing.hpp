#pragma once

#include <chrono>
#include <span>

#include "runtime/devices.hpp"
#include "runtime/world.hpp"

struct CUevent_st;

namespace vlasta::inline runtime {

inline double now_in_microseconds() {
  const auto elapsed = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(elapsed).count();
}

/// A message's callback: writes that to the double at `time`, unless it is null.
inline void note_arrival(void* time) {
  if (time != nullptr) *static_cast<double*>(time) = now_in_microseconds();
}

/// What to add to this rank's clock to get that of rank 0. Collective.
double clock_offset(const World& world);

/// When something ran. Work on a GPU has only its events, until they are resolved.
struct Timing {
  int worker = -1;
  double start = 0;
  double end = 0;
  CUevent_st* start_event = nullptr;
  CUevent_st* end_event = nullptr;
};

/// Times what is queued on `stream` while it lives, unless `timing` is null.
class GpuTimer {
 public:
  GpuTimer(Timing* timing, CUstream_st* stream);
  ~GpuTimer();
  GpuTimer(const GpuTimer&) = delete;
  GpuTimer& operator=(const GpuTimer&) = delete;

 private:
  Timing* timing_;
  CUstream_st* stream_;
};

/// An event on a GPU, and when it happened by the host's clock.
struct GpuMoment {
  CUevent_st* event = nullptr;
  double time = 0;
};

GpuMoment mark_moment(CUstream_st* stream);

/// Turns events that lie between two moments, roughly in order, into host times, and frees them.
void resolve_events(std::span<Timing* const> timings, GpuMoment first, GpuMoment last);

}  // namespace vlasta::inline runtime
