#pragma once

#include "solver/array/reduce.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/force.hpp"
#include "solver/operators/sweep.hpp"

namespace vlasta::inline operators {

/// The sums of `fluid_weights` that f would have after a kick, from one reading of f. A kick is
/// linear, and its transpose is the opposite shift, so the weights take that instead.
class KickedMoments {
 public:
  /// Whether that holds, and the weights are much smaller than f.
  static bool suit(const Distribution& f, const SweepScheme& scheme);

  KickedMoments(const Distribution& f, Interpolation interpolation, double charge_over_mass);

  /// Collective.
  LaterValues after_kick(Force& force, double dt);

 private:
  /// The powers of one velocity, at each point of space.
  struct AxisWeights {
    AxisWeights(const Distribution& f, const Axis& axis, Interpolation interpolation);

    Buffer powers;
    DistributedArray shifted;
    SweepMethod method;
  };

  const Distribution& f_;
  double charge_over_mass_;
  Buffer ones_;
  std::deque<AxisWeights> axes_;
  std::deque<Buffer> outflows_;
  Reduction sums_;
};

}  // namespace vlasta::inline operators
