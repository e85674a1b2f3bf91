#pragma once

#include <cstdint>

#include "runtime/world.hpp"
#include "solver/run/ending.hpp"

namespace vlasta {

/// Lets any rank stop all of them at the same step. With fast steps the ranks meet only every so
/// many, and settle at each meeting when the next one is.
class StopVote {
 public:
  explicit StopVote(const World& world) : world_(world) {}

  /// Every rank calls this after each step, with its own reason to stop, or `Ending::finished`
  /// for none. All get the same answer.
  Ending cast(Ending reason, double steps_per_second);

 private:
  const World& world_;
  std::int64_t steps_to_meeting_ = 1;
};

}  // namespace vlasta
