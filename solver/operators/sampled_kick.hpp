#pragma once

#include "solver/operators/velocity_advection.hpp"

namespace vlasta::inline operators {

/// Shows a few points of space of f as they would be after a kick, at the cost of those alone.
class SampledKick {
 public:
  SampledKick(const Distribution& f, SweepScheme scheme, double charge_over_mass,
              std::span<const int> points);

  /// Returns an array with a column for each of the points. `force` lies in one tile.
  const Distribution& kick(Force& force, double dt);

 private:
  const Distribution& f_;
  Buffer points_;
  Distribution sample_;
  DistributedArray field_;
  VelocityAdvection advection_;
};

}  // namespace vlasta::inline operators
