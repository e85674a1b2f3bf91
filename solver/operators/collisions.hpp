#pragma once

#include "codelets/collision/collide.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/time_table.hpp"
#include "solver/operators/velocity_moments.hpp"

namespace vlasta::inline operators {

/// The collisions of one species with itself.
class Collisions {
 public:
  Collisions(const Distribution& f, CollisionOperator kind, const TimeTable::Function& frequency);

  /// With the frequency at `time`. Only BGK takes a row whose velocities are on several ranks.
  void submit(const TileRow& row, double time, double dt);

 private:
  const Distribution& f_;
  Runtime& runtime_;
  Collision collision_;
  Buffer tables_;
  TimeTable frequency_;
  std::optional<VelocityMoments> moments_;
};

}  // namespace vlasta::inline operators
