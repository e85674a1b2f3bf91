#pragma once

#include <atomic>

namespace vlasta::inline runtime {

/// Predicts a codelet's time from its memory traffic, so that the dmda family places tasks well
/// from the first step, with no history. The CPU rate then follows what it observes.
class CostModel {
 public:
  static constexpr double nominal_cpu_bytes_per_second = 6e9;
  static constexpr double gpu_share_of_peak = 0.75;

  static double gpu_microseconds(double bytes, double peak_bytes_per_second) {
    return gpu_latency + 1e6 * bytes / (gpu_share_of_peak * peak_bytes_per_second);
  }

  double cpu_microseconds(double bytes) const { return cpu_latency + bytes * microseconds_a_byte_; }

  void observe_cpu(double bytes, double microseconds) {
    if (microseconds < 10 * cpu_latency || bytes <= 0) return;
    microseconds_a_byte_ = 0.75 * microseconds_a_byte_ + 0.25 * microseconds / bytes;
  }

 private:
  static constexpr double cpu_latency = 3;
  static constexpr double gpu_latency = 15;
  std::atomic<double> microseconds_a_byte_ = 1e6 / nominal_cpu_bytes_per_second;
};

}  // namespace vlasta::inline runtime
