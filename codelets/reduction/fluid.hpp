#pragma once

#include "codelets/common/strip.hpp"
#include "codelets/displacement/codelet.hpp"
#include "codelets/general/general_sweep.hpp"
#include "runtime/access.hpp"

namespace vlasta {

/// The sums over velocity of f times 1, vx, vy, vz and v².
inline constexpr int fluid_sum_count = max_group_axes + 2;

struct FluidWeights {
  double of[fluid_sum_count] = {};

  VLASTA_FORMULA FluidWeights(const Displacement& velocities, const StripWeights& weights,
                              int point) {
    of[0] = weights.of_point(point);
    VLASTA_UNROLL
    for (int axis = 0; axis < max_group_axes; ++axis) {
      const double velocity = velocities.rate[axis] != nullptr ? velocities.rate[axis][point] : 0;
      of[1 + axis] = of[0] * velocity;
      of[fluid_sum_count - 1] += of[1 + axis] * velocity;
    }
  }
};

/// Writes each sum as an array over the items of a strip whose items lie side by side.
template <class Real = double>
void sum_fluid(Cpu& device, const StripOf<Real>& strip, const Displacement& velocities,
               double* sums, const StripWeights& shares = {});
template <class Real = double>
void sum_fluid(Cuda& device, const StripOf<Real>& strip, const Displacement& velocities,
               double* sums, const StripWeights& shares = {});

struct SumFluid {
  static constexpr const char* name = "reduction_fluid";
  StripShape shape;
  Rates rates;

  double bytes() const { return shape.bytes(); }

  /// `weights` is one buffer over the velocities, or none.
  template <class Device>
  void run(Device& device, Many<In> tiles, In velocities, Many<In> weights, Out sums) const {
    sum(device, tiles, velocities, weights, sums.data());
  }

  template <class Device>
  void sum(Device& device, const Many<In>& tiles, In velocities, const Many<In>& weights,
           double* sums) const {
    with_precision(shape.precision, [&]<class Real>() {
      sum_fluid(device, shape.of<Real>(tiles), rates.in(velocities), sums,
                {weights.size() > 0 ? weights[0].data() + rates.first_item : nullptr});
    });
  }
};

}  // namespace vlasta
