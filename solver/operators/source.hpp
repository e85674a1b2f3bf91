#pragma once

#include "codelets/source/sums.hpp"
#include "solver/array/step_log.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/time_table.hpp"

namespace vlasta::inline operators {

/// ∂f/∂t = rate × shape − sink × f, for particles of this charge and mass.
struct SourceTerms {
  TimeTable::Function rate;
  std::vector<double> shape;  ///< Over the velocities.
  TimeTable::Function sink;
  double charge = 0;
  double mass = 1;
  /// Between walls: the share of its image that a charge at each x draws from the right one.
  std::vector<double> far_wall_shares;
};

/// The source and the sink of one species.
class Source {
 public:
  Source(const Distribution& f, SourceTerms terms, double dt);

  /// Solves their equation exactly for `dt`, with the rates at `time`. It writes each SourceSum to
  /// `slot`, from the `moments` of f before that.
  void submit(double time, Buffer& moments, Buffer& field, const StepLog::Slot& slot);

 private:
  double moment_of_shape(bool of_energy) const;
  void tabulate(double time, std::span<double> values) const;

  const Distribution& f_;
  SourceTerms terms_;
  double dt_;
  SourceLayout layout_;
  std::vector<double> volumes_;  ///< Of the space points.
  Buffer shape_;
  double mass_of_shape_;
  double energy_of_shape_;
  TimeTable table_;
};

}  // namespace vlasta::inline operators
