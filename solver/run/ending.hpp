#pragma once

#include <cstdint>
#include <string>

namespace vlasta::inline run {

/// How a run ends. Where ranks have different reasons, the later one in this list counts.
enum class Ending { finished, wall_limit, signal, failed };

/// What the time loop did.
struct Outcome {
  Ending ending = Ending::finished;
  std::string failure;  ///< The same text on every rank.
  std::int64_t first_step = 0;
  std::int64_t last_step = 0;
  double seconds = 0;
  double writing_seconds = 0;  ///< The part spent starting, or waiting for, files but diagnostics.

  std::int64_t steps_made() const { return last_step - first_step; }
  double per_step(double total) const {
    return steps_made() == 0 ? 0 : total / static_cast<double>(steps_made());
  }
};

}  // namespace vlasta::inline run
