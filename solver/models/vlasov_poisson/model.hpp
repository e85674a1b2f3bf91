#pragma once

#include "solver/array/step_log.hpp"
#include "solver/models/task_model.hpp"
#include "solver/models/vlasov_poisson/balances.hpp"
#include "solver/models/vlasov_poisson/fields.hpp"
#include "solver/models/vlasov_poisson/fluid.hpp"
#include "solver/models/vlasov_poisson/measurement.hpp"
#include "solver/models/vlasov_poisson/splitting.hpp"
#include "solver/models/vlasov_poisson/substeps.hpp"
#include "solver/models/vlasov_poisson/wall_start.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// Between substeps, f is at the whole substep in space, and the field has been solved. Unless the
/// splitting is `strang-xvx`, the velocities then lack the outer kick and half a substep of
/// collisions, since those of adjacent substeps are merged. Collisions commute with a kick, so they
/// share its place.
class VlasovPoisson final : public TaskModel {
 public:
  VlasovPoisson(const ModelContext& context, const VlasovConfig& config);

  void advance() override;
  bool is_within_step() const override { return stepping_.done < stepping_.count; }
  void finish() override;
  std::vector<CaseNote> closing_notes() const override;
  std::vector<Balance> balances() const override;
  void visit_f(int species, const RowVisitor& visitor) override;

 private:
  /// The substeps of the current step.
  struct Stepping {
    int count = 1;
    int done = 1;
    int wanted = 0;  ///< For the next step; 0 until the density has been looked at.
  };

  void fill() override;
  void fill_from(ArrayReader& snapshot) override;
  void begin() override;
  void take_up_state() override;
  void resume(ArrayReader& checkpoint) override;
  void describe_row(RowWriter& row) const override;
  bool read_measurements() override;
  void declare_file(FileKind kind, Archive& file) override;
  const DistributedArray* sample_f(int species, std::span<const int> points) override;

  std::deque<Species> make_species();

  double substep() const { return config_.time.dt / stepping_.count; }
  /// When that fraction of the latest substep has passed.
  double time_at(double fraction) const;
  /// The length of the last substep, if the velocities lag; else 0.
  double lagging_substep() const;
  void begin_substep();
  void prepare_sources();
  void drift(double dt, double end_time);
  /// `before` and `after` are its lengths on the two sides of a whole substep.
  void kick(double before, double after, double collision_dt = 0);
  /// Submits the sums that the diagnostics need of a kick that is about to be made.
  void measure_kick(double before, double after);
  /// Half a substep of the sources and sinks, and of any operators that were added. With
  /// `sums_after`, the moments are wanted next.
  void apply_sources(double time, bool sums_after);
  void solve_field(double time);
  /// After the electrostatic field is there.
  void make_force(double time);

  // The log has an entry for each field solve, and between any kick and any source.
  StepLog::Slot open_slot();
  void record(bool ends_step);
  void read_entry(std::span<const double> values);
  /// Once `measured_` is that of a whole step.
  void end_step(double field_lag);
  void add_row(const Measurement& next, const Interval& interval);

  bool review_is_due() const;
  void choose_substeps();
  /// Empty where walls, drives or sources may change the field at any pace.
  std::optional<Force::Plasma> plasma_scales() const;
  /// Needs the log flushed.
  void inspect_fluids();
  /// Those of `fluid_weights`, of f at the whole step or of f as it is.
  LaterValues fluid_sums(int species, bool at_whole_step);
  /// Those of `higher_weights`, and the entropy, at the whole step.
  std::array<LaterValues, 2> higher_sums(int species);
  void declare_moments(Archive& file);

  /// After each drift, adds what it carried into and out of the walls.
  void collect_on_walls(double dt);
  void charge_walls(const WallCharges& charges);
  void charge_walls_as_stored();
  void keep_progress(Archive& checkpoint);
  void declare_checkpoint(Archive& checkpoint);

  const VlasovConfig& config_;
  Composition composition_;
  SubstepNeed collisions_need_;
  SubstepNeed drives_need_;
  Stepping stepping_;
  std::int64_t first_step_ = 0;  ///< At which f was given, so that nothing lags.
  std::deque<Species> species_;
  Fields fields_;
  Force force_{fields_.total()};
  double field_time_ = 0;
  double drifted_ = 0;                     ///< Since the field was solved.
  std::vector<double> largest_densities_;  ///< At the last review.
  std::optional<Buffer> space_weights_;    ///< Relative to the mean cell, where they differ.

  StepLog log_;
  Buffer no_outflow_;
  std::optional<Buffer> run_sums_;  ///< Where workers share the sums over space.
  std::optional<StepLog::Slot> open_slot_;
  Interval open_interval_;
  std::deque<Interval> unread_intervals_;
  std::optional<double> due_row_field_lag_;
  std::int64_t measured_step_ = -1;
  Measurement measured_;
  Row last_row_;
  Balances balances_;
  bool is_finishing_ = false;
  bool is_inspected_ = false;
};

}  // namespace vlasta::inline models::vlasov_poisson
