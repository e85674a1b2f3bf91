#include "solver/models/vlasov_poisson/model.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "solver/config/timed.hpp"
#include "solver/models/general_axes.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/initial_state.hpp"
#include "solver/models/vlasov_poisson/wall_stability.hpp"

namespace vlasta {

VlasovPoisson::VlasovPoisson(const ModelContext& context)
    : TaskModel(context),
      poisson_(runtime_, plan_, config_),
      composition_(composition_of(config_.scheme.splitting)),
      field_(poisson_.field_size()),
      log_(entry_size(), steps_a_page(),
           [this](std::span<const double> values) { read_entry(values); }),
      no_outflow_(std::vector{0.0}),
      measured_(config_) {
  check_timed_expressions(config_);
  check_wall_stability(config_);
  for (int index = 0; index < std::ssize(config_.species); ++index) {
    const SpeciesConfig& species = config_.species[index];
    SweepMethod& method = drift_methods_.emplace_back(
        SweepPlan(config_.scheme.interpolation, swept_axes(config_.space_axes), plan_.kernels, 0,
                  config_.scheme.precision, general_drift(config_, index)),
        plan_.fuse, plan_.has_spare_tiles);
    Distribution& f =
        species_.emplace_back(runtime_, plan_, config_, species, plan_.tilings[index], method);
    Processes& processes = processes_.emplace_back();
    if (species.collisions) processes.collisions.emplace(runtime_, config_, f);
    if (species.has_supply()) processes.supply.emplace(runtime_, plan_, config_, f);
  }
  if (config_.drive.empty()) return;
  const std::size_t points = points_of(config_.space_axes);
  driven_field_.emplace(config_.drive.size() * points);
  drive_.emplace(driven_field_->size(), std::ranges::any_of(config_.drive, depends_on_time),
                 [this, points](double time, std::span<double> values) {
                   for (std::size_t axis = 0; axis < config_.drive.size(); ++axis) {
                     sample_at(config_.drive[axis], Sign::any, config_.space_axes, time,
                               values.subspan(axis * points, points));
                   }
                 });
}

void VlasovPoisson::start() {
  begin_step(0);
  fill_together([&] {
    for (Distribution& f : species_) fill_initial_state(runtime_, f, config_, host_threads_);
  });
  solve_field(0);
  record(/*ends_step=*/true);
}

void VlasovPoisson::step() {
  const double dt = config_.time.dt;
  begin_step(step_ + 1);
  if (config_.scheme.splitting == Splitting::strang_xvx) {
    supply(time_at(0.25));
    drift(dt / 2);
    solve_field(time_at(0.5));
    kick(dt, dt);
    drift(dt / 2);
    supply(time_at(0.75));
  } else {
    merged_kick();
    supply(time_at(0.25));
    drift(composition_.first_drift * dt);
    for (const Composition::Stage& stage : composition_.inner) {
      solve_field(time_at(stage.time));
      record(/*ends_step=*/false);
      kick(stage.kick * dt);
      drift(stage.drift * dt);
    }
    supply(time_at(0.75));
    solve_field(time_at(1));
  }
  record(/*ends_step=*/true);
}

void VlasovPoisson::drain() {
  runtime_.wait();
  log_.flush();
  if (!measured_.is_finite()) throw std::runtime_error("the values are no longer finite");
}

void VlasovPoisson::finish() {
  if (is_staggered(config_, step_)) {
    kick(2 * pending_kick(config_, step_), config_.time.dt);
    record(/*ends_step=*/false);
  }
  runtime_.wait();
  log_.flush();
  if (row_is_due_) rows_.push_back(make_row(config_, step_, measured_, measured_));
}

double VlasovPoisson::time_at(double fraction) const {
  return (static_cast<double>(step_ - 1) + fraction) * config_.time.dt;
}

void VlasovPoisson::drift(double dt) {
  for (Distribution& f : species_) f.drift(dt);
  poisson_.collect(species_);
  for (Processes& processes : processes_) processes.moments_are_current = true;
}

void VlasovPoisson::kick(double dt, double collision_dt) {
  for (Distribution& f : species_) f.send_edges();
  for (int index = 0; Distribution & f : species_) f.kick(force_on(index++, collision_dt), dt);
  for (Processes& processes : processes_) processes.moments_are_current = false;
  open_entry_.has_kick = true;
}

/// The end of the last step, if there was one, and the start of this one.
void VlasovPoisson::merged_kick() {
  const double both = (step_ == 1 ? 1 : 2) * config_.time.dt;
  kick(composition_.outer_kick * both, both / 2);
  // The last step's row needs the sums after this kick, which a drift keeps and a source does not.
  if (!measured_.tallies.empty()) record(/*ends_step=*/false);
}

void VlasovPoisson::supply(double time) {
  if (measured_.tallies.empty()) return;
  update_moments();
  const StepLog::Slot slot = open_slot();
  for (std::size_t index = 0; index < processes_.size(); ++index) {
    Processes& processes = processes_[index];
    if (!processes.supply) continue;
    processes.supply->submit(time, {slot.page, slot.at + tally_at(index, open_entry_.supplies)});
    processes.moments_are_current = false;
  }
  ++open_entry_.supplies;
}

void VlasovPoisson::update_moments() {
  for (int index = 0; Processes & processes : processes_) {
    if (!std::exchange(processes.moments_are_current, true)) species_[index].measure();
    ++index;
  }
}

void VlasovPoisson::solve_field(double time) {
  solve_poisson(field_);
  add_drive(time);
}

void VlasovPoisson::solve_poisson(Buffer& field) {
  update_moments();
  poisson_.solve(species_, field);
}

void VlasovPoisson::add_drive(double time) {
  field_time_ = time;
  strongest_field_.reset();
  if (!drive_) return;
  runtime_.submit({"drive", -1, 2, plan_.small_tasks},
                  SumParts{3.0 * static_cast<double>(driven_field_->size())},
                  Buffers{&field_, &drive_->at(time)}, *driven_field_);
}

Force VlasovPoisson::force_on(int species, double collision_dt) {
  const Distribution& f = species_[species];
  const std::size_t points = points_of(config_.space_axes);
  const auto on = [this, points, &f](int block) {
    return Force::Part{total_field(), points,
                       static_cast<std::size_t>(f.tiling().fast.block(block).begin)};
  };
  const auto strongest = [this, points] {
    if (!strongest_field_) {
      strongest_field_ = strongest_on_any_rank(
          runtime_.world(),
          total_field().read().subspan((config_.space_axes.size() - 1) * points, points));
    }
    return *strongest_field_;
  };
  std::optional<Collisions>& collisions = processes_[species].collisions;
  if (!collisions || collision_dt == 0) return {on, strongest};
  return {on, strongest, [this, &collisions, collision_dt](const StateStrip& row) {
            collisions->submit(row, field_time_, collision_dt);
          }};
}

}  // namespace vlasta
