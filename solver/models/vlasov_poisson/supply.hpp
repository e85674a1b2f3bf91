#pragma once

#include "codelets/source/tally.hpp"
#include "solver/models/distribution.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/step_log.hpp"
#include "solver/models/vlasov_poisson/profile.hpp"

namespace vlasta {

/// The source and the sink of one species: ∂f/∂t = rate × shape − sink × f.
class Supply {
 public:
  Supply(Runtime& runtime, const RunPlan& plan, const Config& config, Distribution& f, double dt);

  /// Solves that exactly for `dt`, with the rates at `time`, and writes each SupplySum to `slot`.
  /// The moments of f must be current, and then no longer are.
  void submit(double time, Buffer& field, const StepLog::Slot& slot);

  /// What it needs in a step.
  static void count(Ledger& ledger, const Tiling& tiling);

 private:
  void tabulate(double time, std::span<double> values) const;

  Runtime& runtime_;
  const RunPlan& plan_;
  const Config& config_;
  Distribution& f_;
  double dt_;
  SupplyLayout layout_;
  std::vector<double> volumes_;  ///< Of the space points.
  Buffer shape_;
  double mass_of_shape_;
  double energy_of_shape_;
  Profile profile_;
};

}  // namespace vlasta
