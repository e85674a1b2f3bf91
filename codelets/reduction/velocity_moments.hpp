#pragma once

#include "codelets/common/strip.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// For each of `count` moments, the weight of f at every point of a strip.
struct MomentWeights {
  const double* values = nullptr;
  std::int64_t moment_step = 0;
  int count = 0;

  VLASTA_FORMULA double of(int moment, int point) const {
    return values[moment * moment_step + point];
  }
};

/// Writes each moment as an array over the items of a strip whose items lie side by side.
template <class Real = double>
void sum_velocities(Cpu& device, const StripOf<Real>& strip, MomentWeights weights, double* sums);
template <class Real = double>
void sum_velocities(Cuda& device, const StripOf<Real>& strip, MomentWeights weights, double* sums);

/// `weights` has an array over all `velocities` for each moment, of which it takes the first
/// `count`.
struct SumVelocityMoments {
  static constexpr const char* name = "reduction_velocities";
  StripShape shape;
  int first_velocity = 0;
  int velocities = 0;
  int count = 0;

  double bytes() const { return shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, In weights, Out sums) const {
    with_precision(shape.precision, [&]<class Real>() {
      sum_velocities(device, shape.of<Real>(tiles),
                     {weights.data() + first_velocity, velocities, count}, sums.data());
    });
  }
};

}  // namespace vlasta::inline codelets
