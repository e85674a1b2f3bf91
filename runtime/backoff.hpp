#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "runtime/timing.hpp"

namespace vlasta::inline runtime {

/// StarPU's threads poll without pause. That takes cores from threads with work, and its locks from
/// the one that drives a GPU, which then runs at half speed. This makes a polling thread sleep, for
/// a fraction of the time that it has found nothing.
class Backoff {
 public:
  /// In microseconds.
  constexpr Backoff(double patience, double longest_sleep)
      : patience_(patience), longest_sleep_(longest_sleep) {}

  void found_work() { idle_since_ = 0; }

  /// Returns whether it slept.
  bool found_nothing() {
    const double now = now_in_microseconds();
    if (idle_since_ == 0) idle_since_ = now;
    if (now - idle_since_ < patience_) return false;
    std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(
        std::min((now - idle_since_) / 16, longest_sleep_)));
    return true;
  }

 private:
  double patience_;
  double longest_sleep_;
  double idle_since_ = 0;
};

}  // namespace vlasta::inline runtime
