#include "solver/run/stop_vote.hpp"

#include <algorithm>

namespace vlasta {

Ending StopVote::cast(Ending reason, double steps_per_second) {
  constexpr double seconds_between_meetings = 0.1;
  constexpr std::int64_t most_steps = 1023;
  if (world_.size() == 1) return reason;
  if (--steps_to_meeting_ > 0) return Ending::finished;

  const auto steps = static_cast<std::int64_t>(
      std::clamp(steps_per_second * seconds_between_meetings, 1.0, double{most_steps}));
  // One maximum settles both: the weightiest reason, and with none the longest interval.
  const std::int64_t agreed =
      world_.max(static_cast<std::int64_t>(reason) * (most_steps + 1) + steps);
  steps_to_meeting_ = agreed % (most_steps + 1);
  return static_cast<Ending>(agreed / (most_steps + 1));
}

}  // namespace vlasta
