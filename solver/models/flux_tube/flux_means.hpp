#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace vlasta::inline models::flux_tube {

/// Means over time of some fluxes. It keeps their integrals over a fixed number of intervals, which
/// double in length as the run goes on.
class FluxMeans {
 public:
  struct Mean {
    double value = 0;
    double error = 0;  ///< One standard error, from the scatter of eight parts of the window.
  };
  struct Window {
    int first = 0;  ///< Its intervals.
    int end = 0;
    double from = 0;
    double to = 0;
    bool is_steady = false;
  };

  explicit FluxMeans(int series) : series_(series), stored_(1 + intervals * (series + 1)) {}

  /// Their `values` over a `duration` within `step`, which counts from 1.
  void add(std::int64_t step, double duration, std::span<const double> values);
  /// From the time `asked` on. Otherwise it leaves out the start that makes the first series' mean
  /// least certain, which is the growth and the overshoot.
  Window window(std::optional<double> asked) const;
  Mean mean(int series, const Window& window) const;
  std::span<double> stored() { return stored_; }

 private:
  static constexpr int intervals = 128;

  /// Series -1 is the duration.
  std::size_t place_of(int series, int interval) const {
    return 1 + (series + 1) * intervals + interval;
  }
  double sum(int series, int first, int end) const;

  int series_;
  std::vector<double> stored_;  ///< How often the intervals have doubled, and then the integrals.
};

}  // namespace vlasta::inline models::flux_tube
