#pragma once

#include <array>

namespace vlasta::inline models::flux_tube {

/// The integral of a rate that is known at uneven times, by polynomials through five samples. Its
/// members are all doubles, so that a checkpoint can hold it as an array.
class RateIntegral {
 public:
  RateIntegral() = default;
  explicit RateIntegral(double start) : settled_(start) {}

  /// The rate at `time` after the last sample. The first sample's `time` is ignored.
  void add(double time, double rate);
  void shift(double amount) { settled_ += amount; }
  double total() const { return settled_ + integral_over(samples() - 1); }
  int samples() const { return static_cast<int>(samples_); }
  bool has_full_order() const { return samples() == window; }

 private:
  static constexpr int window = 5;

  /// From the oldest sample that is kept to that of index `last`.
  double integral_over(int last) const;

  double settled_ = 0;  ///< Up to that oldest sample.
  double samples_ = 0;
  std::array<double, window> times_{};  ///< Since it.
  std::array<double, window> rates_{};
};

}  // namespace vlasta::inline models::flux_tube
