#pragma once

#include <functional>

#include "solver/analysis/tune/bench.hpp"
#include "solver/analysis/tune/samples.hpp"

namespace vlasta::inline analysis {

struct Tuning {
  Candidates ranked;  ///< Fastest first.
  /// The defaults, or the user's settings where the defaults cannot run.
  Candidate baseline;
  Candidate chosen;
  double speedup = 1;  ///< Of the chosen over the baseline, when the two were timed in turns.
  bool ran_out_of_time = false;  ///< Before every move had been tried once.
};

/// Called after each trial.
using OnTrial = std::function<void(const Settings&, const Trial&, double now)>;

/// Descends one move at a time from the faster of the defaults and `asked`, then times the leaders
/// and the baseline afresh. The baseline is chosen unless one beats it by more than the noise.
/// Throws InputError if `asked` cannot run.
Tuning search(Bench& bench, const Settings& asked, double budget_seconds, const OnTrial& on_trial);

}  // namespace vlasta::inline analysis
