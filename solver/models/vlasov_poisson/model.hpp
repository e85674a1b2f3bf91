#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "codelets/fft/poisson.hpp"
#include "solver/models/distribution.hpp"
#include "solver/models/step_log.hpp"
#include "solver/models/task_model.hpp"
#include "solver/models/vlasov_poisson/measurement.hpp"

namespace vlasta {

/// Between steps, f is at the whole step in space, and the field has been solved. Under `strang`
/// the velocities are then half a step behind, since the half kicks of adjacent steps are merged.
class VlasovPoisson final : public TaskModel {
 public:
  explicit VlasovPoisson(const ModelContext& context);

  std::vector<Quantity> quantities() const override { return row_quantities(config_); }
  void start() override;
  void start_from(ArrayReader& source) override;
  void restore(ArrayReader& checkpoint, std::int64_t step) override;
  void step() override;
  void drain() override;
  void finish() override;

  std::vector<ArrayLayout> state_layouts() const override;
  void visit_state(int index, const StateVisitor& visitor) override;
  void save(ArrayWriter& checkpoint) override;
  void write_snapshot(ArrayWriter& file) override;
  void write_moments(ArrayWriter& file) override;

 private:
  void drift(double dt);
  void kick(double dt);
  void measure();
  void solve_field(Buffer& field);
  void record();
  void read_records(std::span<const double> records);

  Force force_on(const Distribution& f);
  /// The kick that would bring the velocities to the whole step.
  double pending_kick() const;
  void write_potential(ArrayWriter& file);

  PoissonKernel poisson_;
  Buffer mode_table_;  // After the kernel, since its destructor waits for the tasks that use both.
  SweepMethod drift_method_;
  std::deque<Distribution> species_;
  Buffer field_;
  bool moments_are_current_ = true;
  std::optional<double> strongest_field_;
  StepLog log_;

  std::int64_t measured_step_ = -1;
  Measurement measured_;
};

}  // namespace vlasta
