#include "solver/run/stop_vote.hpp"

#include <algorithm>

namespace vlasta::inline run {

Ballot StopVote::cast(Ballot own, double steps_per_second) {
  constexpr double seconds_between_meetings = 0.1;
  constexpr std::int64_t most_steps = 1023;
  if (world_.size() == 1) return own;
  if (--steps_to_meeting_ > 0) return {};

  const auto steps = static_cast<std::int64_t>(
      std::clamp(steps_per_second * seconds_between_meetings, 1.0, double{most_steps}));
  // One maximum settles all: the weightiest wish, and with none the longest interval.
  const std::int64_t wish =
      2 * static_cast<std::int64_t>(own.reason) + (own.wants_checkpoint ? 1 : 0);
  const std::int64_t agreed = world_.max(wish * (most_steps + 1) + steps);
  steps_to_meeting_ = agreed % (most_steps + 1);
  const std::int64_t weightiest = agreed / (most_steps + 1);
  return {static_cast<Ending>(weightiest / 2), weightiest % 2 == 1};
}

}  // namespace vlasta::inline run
