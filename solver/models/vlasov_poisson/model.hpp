#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "solver/models/distribution.hpp"
#include "solver/models/step_log.hpp"
#include "solver/models/task_model.hpp"
#include "solver/models/vlasov_poisson/collisions.hpp"
#include "solver/models/vlasov_poisson/field_solver.hpp"
#include "solver/models/vlasov_poisson/measurement.hpp"
#include "solver/models/vlasov_poisson/splitting.hpp"
#include "solver/models/vlasov_poisson/supply.hpp"

namespace vlasta {

/// Between steps, f is at the whole step in space, and the field has been solved. Unless the
/// splitting is `strang-xvx`, the velocities then lack the outer kick and half a step of
/// collisions, since those of adjacent steps are merged. Collisions commute with a kick, so they
/// share its place.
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
  struct Processes {
    std::optional<Collisions> collisions;
    std::optional<Supply> supply;
    bool moments_are_current = false;
  };
  /// What has happened since the last entry of the log.
  struct Entry {
    bool has_kick = false;
    int supplies = 0;
    bool ends_step = false;
  };

  /// When that fraction of the current step has passed.
  double time_at(double fraction) const;
  void drift(double dt);
  void kick(double dt, double collision_dt = 0);
  void merged_kick();
  /// Half a step of the sources and sinks.
  void supply(double time);
  void update_moments();
  void solve_field(double time);
  void solve_poisson(Buffer& field);
  void add_drive(double time);
  Buffer& total_field() { return drive_ ? *driven_field_ : field_; }
  Force force_on(int species, double collision_dt);

  // The log has an entry for each field solve, and for each kick that sources follow.
  std::size_t entry_size() const;
  /// Where in an entry a species' Tally of its first or second supply lies.
  std::size_t tally_at(std::size_t species, int supply) const;
  StepLog::Slot open_slot();
  void record(bool ends_step);
  void read_entry(std::span<const double> values);

  void write_potential(ArrayWriter& file);

  FieldSolver poisson_;
  std::deque<SweepMethod> drift_methods_;  ///< For each species.
  Composition composition_;
  std::deque<Distribution> species_;
  std::deque<Processes> processes_;  ///< For each species.
  Buffer field_;
  std::optional<Profile> drive_;
  std::optional<Buffer> driven_field_;
  double field_time_ = 0;
  std::optional<double> strongest_field_;

  StepLog log_;
  Buffer no_outflow_;
  std::optional<StepLog::Slot> open_slot_;
  Entry open_entry_;
  std::deque<Entry> unread_entries_;
  bool row_is_due_ = false;
  std::int64_t measured_step_ = -1;
  Measurement measured_;
};

}  // namespace vlasta
