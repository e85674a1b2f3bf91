#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "solver/models/distribution.hpp"
#include "solver/models/step_log.hpp"
#include "solver/models/task_model.hpp"
#include "solver/models/vlasov_poisson/balances.hpp"
#include "solver/models/vlasov_poisson/collisions.hpp"
#include "solver/models/vlasov_poisson/drive.hpp"
#include "solver/models/vlasov_poisson/field_solver.hpp"
#include "solver/models/vlasov_poisson/measurement.hpp"
#include "solver/models/vlasov_poisson/splitting.hpp"
#include "solver/models/vlasov_poisson/substeps.hpp"
#include "solver/models/vlasov_poisson/supply.hpp"
#include "solver/models/vlasov_poisson/wall_start.hpp"

namespace vlasta {

/// Between substeps, f is at the whole substep in space, and the field has been solved. Unless the
/// splitting is `strang-xvx`, the velocities then lack the outer kick and half a substep of
/// collisions, since those of adjacent substeps are merged. Collisions commute with a kick, so they
/// share its place.
class VlasovPoisson final : public TaskModel {
 public:
  explicit VlasovPoisson(const ModelContext& context);

  std::vector<Quantity> quantities() const override { return row_quantities(config_); }
  void start() override;
  void start_from(ArrayReader& source) override;
  void restore(ArrayReader& checkpoint, std::int64_t step) override;
  void step() override;
  void advance() override;
  bool is_within_step() const override { return stepping_.done < stepping_.count; }
  void drain() override;
  void finish() override;
  std::vector<CaseNote> closing_notes() const override;

  std::vector<ArrayLayout> state_layouts() const override;
  void visit_state(int index, const StateVisitor& visitor) override;
  void save(ArrayWriter& checkpoint) override;
  void write_snapshot(ArrayWriter& file) override;
  void write_moments(ArrayWriter& file) override;

 private:
  struct Processes {
    std::optional<Collisions> collisions;
    std::optional<Supply> supply;
    bool moments_are_current = false;
  };
  /// The substeps of the current step.
  struct Stepping {
    int count = 1;
    int done = 1;
    int wanted = 0;  ///< For the next step; 0 until the density has been looked at.
  };

  double substep() const { return config_.time.dt / stepping_.count; }
  /// When that fraction of the latest substep has passed.
  double time_at(double fraction) const;
  /// The length of the last substep, if the velocities lag; else 0.
  double lagging_substep() const;
  void begin_substep();
  void prepare_supplies();
  void drift(double dt, double end_time);
  /// `before` and `after` are its lengths on the two sides of a whole substep.
  void kick(double before, double after, double collision_dt = 0);
  /// Half a substep of the sources and sinks.
  void supply(double time);
  void update_moments();
  void solve_field(double time);
  void solve_poisson(Buffer& field);
  void add_drive(double time);
  Buffer& total_field() { return drive_ ? drive_->total_field() : field_; }
  Force force_on(int species, double collision_dt);

  // The log has an entry for each field solve, and between any kick and any supply.
  StepLog::Slot open_slot();
  void record(bool ends_step);
  void read_entry(std::span<const double> values);
  /// Once `measured_` is that of a whole step.
  void end_step(double field_lag);
  void add_row(const Measurement& next, const Interval& interval);

  bool review_is_due() const;
  std::vector<double> density_of(std::size_t species);
  void choose_substeps();
  /// Needs the log flushed.
  void inspect_fluids();

  void charge_walls(const WallCharges& charges);
  void charge_walls_as_stored();
  void clip_start(std::size_t species);
  void read_state(ArrayReader& source);
  std::vector<double> progress();
  void restore_progress(ArrayReader& checkpoint);
  void write_potential(ArrayWriter& file);

  FieldSolver poisson_;
  std::deque<SweepMethod> drift_methods_;  ///< For each species.
  Composition composition_;
  std::deque<Distribution> species_;
  std::deque<Processes> processes_;  ///< For each species.
  Buffer field_;
  std::optional<Drive> drive_;
  double field_time_ = 0;
  std::optional<double> strongest_field_;
  SubstepNeed collisions_need_;
  SubstepNeed drives_need_;
  Stepping stepping_;

  StepLog log_;
  Buffer no_outflow_;
  std::optional<StepLog::Slot> open_slot_;
  Interval open_interval_;
  std::deque<Interval> unread_intervals_;
  std::optional<double> due_row_field_lag_;
  std::int64_t measured_step_ = -1;
  Measurement measured_;
  Row last_row_;
  Balances balances_;
  bool is_inspected_ = false;
};

}  // namespace vlasta
