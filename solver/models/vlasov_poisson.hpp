#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "codelets/fft/poisson.hpp"
#include "solver/models/distribution.hpp"
#include "solver/models/measurement.hpp"
#include "solver/models/model.hpp"
#include "solver/models/step_log.hpp"

namespace vlasta {

/// Between steps, f is at the whole step in space, and the field has been solved. Under `strang`
/// the velocities are then half a step behind, since the half kicks of adjacent steps are merged.
class VlasovPoisson final : public Model {
 public:
  /// `traced_steps` is 0 for no trace.
  VlasovPoisson(Runtime& runtime, const RunPlan& plan, const Config& config, int host_threads,
                std::int64_t traced_steps);

  std::vector<Quantity> quantities() const override { return row_quantities(config_); }
  void start() override;
  void restore(ArrayReader& checkpoint, std::int64_t step) override;
  void step() override;
  void drain() override;
  void finish() override;
  std::vector<Row> take_rows() override;

  void save(ArrayWriter& checkpoint) override;
  void write_snapshot(ArrayWriter& file) override;
  void write_moments(ArrayWriter& file) override;
  void write_slices(ArrayWriter& file) override;

 private:
  void begin_step(std::int64_t step);
  void drift(double dt);
  void kick(double dt);
  void measure();
  void solve_field(Buffer& field);
  void record();
  void read_records(std::span<const double> records);

  Force force();
  /// The kick that would bring the velocities to the whole step.
  double pending_kick() const;
  void write_potential(ArrayWriter& file);

  Runtime& runtime_;
  const RunPlan& plan_;
  const Config& config_;
  int host_threads_;
  std::int64_t traced_steps_;
  std::int64_t first_traced_step_ = 0;
  std::int64_t step_ = 0;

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
  std::vector<Row> rows_;
};

}  // namespace vlasta
