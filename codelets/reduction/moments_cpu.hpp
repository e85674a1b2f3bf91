#pragma once

#include "codelets/common/simd.hpp"
#include "codelets/reduction/moments.hpp"

namespace vlasta {

void clear_moments(double* moments, int points);

/// Adds the moments of some of a strip's items.
void add_moments(const Strip& strip, Range items, const Displacement& velocities, double* moments);

/// Adds values, in vectors or one by one, to a moments array.
template <class Vector>
class MomentsAdder {
 public:
  MomentsAdder(double* moments, int points) : density_(moments), totals_(moments + points) {}

  void add(int point, const Vector& f) {
    store(density_ + point, load<Vector>(density_ + point) + f);
    vectors_.add(f);
  }
  void add(int point, double f) {
    density_[point] += f;
    singles_.add(f);
  }

  /// After the values of `item`.
  void weigh(const Displacement& velocities, int item) {
    vectors_.weigh(velocities, item);
    singles_.weigh(velocities, item);
  }

  void finish() {
    VLASTA_UNROLL
    for (int total = 0; total < total_count; ++total) {
      double sum = singles_.sum[total];
      const Vector lanes = vectors_.sum[total];
      VLASTA_UNROLL
      for (int lane = 0; lane < lanes_of<Vector>; ++lane) sum = combine(total, sum, lanes[lane]);
      totals_[total] = combine(total, totals_[total], sum);
    }
  }

 private:
  double* density_;
  double* totals_;
  Totals<Vector> vectors_;
  Totals<double> singles_;
};

}  // namespace vlasta
