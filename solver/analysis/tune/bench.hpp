#pragma once

#include <cmath>
#include <optional>

#include "solver/analysis/tune/settings.hpp"

namespace vlasta::inline analysis {

/// What every rank has.
struct Capacity {
  int cpus = 1;
  int gpus = 0;
};

/// All in seconds.
struct Allowance {
  double window = 0;                ///< How long to time steps for.
  double hopeless_step = INFINITY;  ///< A slower step ends the trial.
  double deadline = INFINITY;       ///< On the bench's clock.
};

struct Trial {
  /// What the settings came to. A knob that has no effect there is empty.
  Settings resolved;
  double seconds_per_step = 0;
  bool cut_short = false;
};

/// What the search needs of a machine. Every rank makes the same calls and gets the same answers,
/// so all decide alike.
class Bench {
 public:
  virtual ~Bench() = default;

  virtual Capacity capacity() = 0;
  /// Seconds since the budget began.
  virtual double now() = 0;
  /// `Trial::resolved`, where it can be known without a trial. Both of these throw InputError if
  /// the settings cannot run.
  virtual std::optional<Settings> foresee(const Settings& settings) = 0;
  virtual Trial time(const Settings& settings, const Allowance& allowance) = 0;
};

}  // namespace vlasta::inline analysis
