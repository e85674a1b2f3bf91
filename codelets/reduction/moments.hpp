#pragma once

#include <cstddef>
#include <limits>

#include "codelets/common/portable.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/displacement/foot.hpp"
#include "codelets/irregular/irregular_sweep.hpp"
#include "codelets/source/change.hpp"
#include "runtime/devices.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// A moments array holds the sum of f over velocity at each space point, then these totals.
enum Total { momentum_x, momentum_y, momentum_z, speed_squared, f_squared, minimum, total_count };

/// Gathers the totals, one velocity at a time.
template <class Value>
struct Totals {
  Value sum[total_count] = {};
  Value at_this_velocity{};

  VLASTA_FORMULA Totals() { sum[minimum] = std::numeric_limits<double>::infinity() - Value{}; }

  VLASTA_FORMULA void add(const Value& f) { add(f, f); }
  /// `share` is f times its weight.
  VLASTA_FORMULA void add(const Value& f, const Value& share) {
    at_this_velocity += share;
    sum[f_squared] += share * f;
    sum[minimum] = smaller(f, sum[minimum]);
  }

  /// After the values of `item`.
  VLASTA_FORMULA void weigh(const Displacement& velocities, int item) {
    VLASTA_UNROLL
    for (int axis = 0; axis < max_group_axes; ++axis) {
      const double velocity = velocities.rate[axis] != nullptr ? velocities.rate[axis][item] : 0;
      sum[momentum_x + axis] += velocity * at_this_velocity;
      sum[speed_squared] += velocity * velocity * at_this_velocity;
    }
    at_this_velocity = Value{};
  }
};

VLASTA_FORMULA double combine(int total, double left, double right) {
  return total == minimum ? smaller(left, right) : left + right;
}

/// Writes the moments of a strip whose points are contiguous. Only the rates of `velocities` count.
template <class Real = double>
void sum_moments(Cpu& device, const StripOf<Real>& strip, const Displacement& velocities,
                 double* moments, const StripWeights& weights = {});
template <class Real = double>
void sum_moments(Cuda& device, const StripOf<Real>& strip, const Displacement& velocities,
                 double* moments, const StripWeights& weights = {});
/// The same in one pass with a change of f.
template <class Real>
void change_and_sum(Cpu& device, const StripOf<Real>& strip, const SourceChange& change,
                    Summed when, const Displacement& velocities, double* moments,
                    const StripWeights& weights);
template <class Real>
void change_and_sum(Cuda& device, const StripOf<Real>& strip, const SourceChange& change,
                    Summed when, const Displacement& velocities, double* moments,
                    const StripWeights& weights);
std::size_t cuda_moments_scratch(const StripShape& strip);

}  // namespace vlasta::inline codelets
