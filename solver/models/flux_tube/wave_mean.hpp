#pragma once

#include <algorithm>

namespace vlasta::inline models::flux_tube {

/// A mean over the waves, weighted by an energy. It is taken over all, and over those with ky ≠ 0
/// alone, which a strong zonal flow would hide.
class WaveMean {
 public:
  void add(bool is_zonal, double energy, double value) {
    all_.add({energy * value, energy}, 1);
    if (!is_zonal) fluctuation_.add({energy * value, energy}, 1);
  }
  void add(const WaveMean& other, double factor) {
    all_.add(other.all_, factor);
    fluctuation_.add(other.fluctuation_, factor);
  }
  /// Keeps waves that hold only rounding errors of this energy from counting.
  void ignore_rounding_of(double energy) { add(false, 1e-20 * energy, 0); }

  double larger() const { return std::max(all_.mean(), fluctuation_.mean()); }

 private:
  struct Sums {
    double weighted = 0;
    double weight = 0;

    void add(const Sums& other, double factor) {
      weighted += factor * other.weighted;
      weight += factor * other.weight;
    }
    double mean() const { return weight > 0 ? weighted / weight : 0; }
  };

  Sums all_;
  Sums fluctuation_;
};

}  // namespace vlasta::inline models::flux_tube
