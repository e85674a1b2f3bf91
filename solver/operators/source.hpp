#pragma once

#include "codelets/source/sums.hpp"
#include "solver/array/step_log.hpp"
#include "solver/operators/distribution.hpp"
#include "solver/operators/sweep.hpp"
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

  // A change solves their equation exactly for `dt`, with the rates of the latest `prepare`.

  void prepare(double time) { tables_ = &table_.at(time); }
  /// Writes each SourceSum of the change to `slot`, from the `moments` of f before it.
  void count(Buffer& moments, Buffer& field, const StepLog::Slot& slot);
  /// Makes the change by itself, or else SpaceAdvection does.
  void apply();
  SourcePass pass(Summed when) { return {layout_, *tables_, shape_, when}; }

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
  Buffer* tables_ = nullptr;
};

}  // namespace vlasta::inline operators
