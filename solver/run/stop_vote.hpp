#pragma once

#include <cstdint>

#include "runtime/world.hpp"
#include "solver/run/ending.hpp"

namespace vlasta::inline run {

struct Ballot {
  Ending reason = Ending::finished;  ///< To stop; this one for none.
  bool wants_checkpoint = false;

  bool operator==(const Ballot&) const = default;
};

/// Lets any rank stop all of them at the same step, for good or for a checkpoint. With fast steps
/// the ranks meet only every so many, and settle at each meeting when the next one is.
class StopVote {
 public:
  explicit StopVote(const World& world) : world_(world) {}

  /// Every rank calls this after each step or substep. All get the same answer.
  Ballot cast(Ballot own, double steps_per_second);

 private:
  const World& world_;
  std::int64_t steps_to_meeting_ = 1;
};

}  // namespace vlasta::inline run
