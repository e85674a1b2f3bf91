#pragma once

#include "codelets/collision/collide.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/time_table.hpp"

namespace vlasta::inline operators {

/// The collisions of one species with itself.
class Collisions {
 public:
  Collisions(const Distribution& f, CollisionOperator kind, const TimeTable::Function& frequency);

  /// For a row of tiles with all velocities, and the frequency at `time`.
  void submit(const TileRow& row, double time, double dt);

 private:
  Runtime& runtime_;
  Collision collision_;
  Buffer tables_;
  TimeTable frequency_;
};

}  // namespace vlasta::inline operators
