#pragma once

#include <deque>
#include <vector>

#include "solver/analysis/tune/settings.hpp"

namespace vlasta::inline analysis {

/// One way to run the case, however many settings come to it, and its trials so far.
struct Candidate {
  Settings settings;  ///< Of those that come to it, the one that changes the fewest keys.
  Settings resolved;
  std::vector<double> seconds_per_step;
  bool cut_short = true;     ///< In every trial.
  double trial_seconds = 0;  ///< Of the latest, start-up included.

  double typical() const;
  /// The same over the last few trials, since a machine's speed drifts.
  double recent() const;
};

using Candidates = std::deque<Candidate>;

/// The standard deviation of the logarithm of one trial's time, judged from all repeats. It is a
/// cautious guess until there are a few.
double noise_of(const Candidates& candidates);

/// By how much one candidate is faster than another, as the logarithm of the ratio of their times.
struct Gain {
  double size = 0;
  double standard_error = 0;

  bool exceeds(double errors, double least) const {
    return size > errors * standard_error && size > least;
  }
  Gain reversed() const { return {-size, standard_error}; }
};

/// Pairs off the last `rounds` trials of the two, which were made in turns.
Gain gain_over(const Candidate& candidate, const Candidate& rival, int rounds, double noise);

}  // namespace vlasta::inline analysis
