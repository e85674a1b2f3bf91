#include "solver/models/vlasov_poisson/model.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "solver/config/timed.hpp"
#include "solver/models/general_axes.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/initial_state.hpp"

namespace vlasta {
namespace {

/// A fluid's substeps shift f by a small part of a cell, where a centred scheme would leave the
/// ripples of a shock undamped. Between walls a filter takes them out instead.
Interpolation drift_interpolation(const Config& config, bool is_fluid) {
  const Interpolation asked = config.scheme.interpolation;
  if (!is_fluid || has_general_x(config)) return asked;
  if (asked == Interpolation::spline5) return Interpolation::lagrange7;
  return asked == Interpolation::spline3 || asked == Interpolation::hermite5
             ? Interpolation::lagrange5
             : asked;
}

}  // namespace

VlasovPoisson::VlasovPoisson(const ModelContext& context)
    : TaskModel(context),
      poisson_(runtime_, plan_, config_),
      composition_(composition_of(config_.scheme.splitting)),
      field_(poisson_.field_size()),
      collisions_need_(need_of_collisions(config_)),
      drives_need_(need_of_drives(config_)),
      log_(log_entry_size(config_), steps_a_page(),
           [this](std::span<const double> values) { read_entry(values); }),
      no_outflow_(std::vector{0.0}),
      measured_(config_),
      balances_(config_) {
  check_timed_expressions(config_);
  const bool is_fluid = collisions_need_.count > 1 && collisions_need_.granted(config_.time) > 1;
  for (int index = 0; index < std::ssize(config_.species); ++index) {
    const SpeciesConfig& species = config_.species[index];
    SweepMethod& method = drift_methods_.emplace_back(
        SweepPlan(drift_interpolation(config_, is_fluid), swept_axes(config_.space_axes),
                  plan_.kernels, 0, config_.scheme.precision,
                  general_drift(config_, index, is_fluid), config_.scheme.keeps_positive),
        plan_.fuse, plan_.has_spare_tiles);
    Distribution& f =
        species_.emplace_back(runtime_, plan_, config_, species, plan_.tilings[index], method);
    Processes& processes = processes_.emplace_back();
    if (species.collisions) processes.collisions.emplace(runtime_, config_, f);
  }
  prepare_supplies();
  if (!config_.drive.empty()) drive_.emplace(runtime_, plan_, config_, species_);
}

void VlasovPoisson::start() {
  begin_step(0);
  fill_together([&] {
    for (Distribution& f : species_) fill_initial_state(runtime_, f, config_, host_threads_);
  });
  for (std::size_t index = 0; index < species_.size(); ++index) {
    if (config_.species[index].stored) clip_start(index);
  }
  if (config_.walls) charge_walls_as_stored();
  solve_field(0);
  record(/*ends_step=*/true);
}

/// A stored f may have ripples.
void VlasovPoisson::clip_start(std::size_t species) {
  if (!config_.scheme.keeps_positive) return;
  for (const StateStrip& strip : species_[species].own_strips()) {
    if (!strip.tiles.empty()) species_[species].clip(strip);
  }
}

void VlasovPoisson::charge_walls_as_stored() {
  StoredWalls stored;
  fill_together([&] { stored = read_stored_walls(config_); });
  if (stored.voltage) {
    solve_poisson(field_);
    const HostView<const double> field = field_.read();
    const auto phi = field.subspan(config_.space_axes.size() * points_of(config_.space_axes));
    stored.charges =
        charges_for(config_, *stored.voltage - (phi[config_.space_axes[0].points - 1] - phi[0]));
  }
  if (stored.charges) charge_walls(*stored.charges);
}

void VlasovPoisson::charge_walls(const WallCharges& charges) {
  for (Buffer* collected : poisson_.collected()) {
    const HostView<double> sums = collected->overwrite();
    std::ranges::fill(sums, 0);
    std::ranges::copy(charges, sums.begin());
  }
}

void VlasovPoisson::step() {
  advance();
  while (is_within_step()) advance();
}

void VlasovPoisson::advance() {
  const double last = lagging_substep();
  begin_substep();
  const double dt = substep();
  if (config_.scheme.splitting == Splitting::strang_xvx) {
    supply(time_at(0.25));
    drift(dt / 2, time_at(0.5));
    solve_field(time_at(0.5));
    if (config_.walls || !measured_.tallies.empty()) record(/*ends_step=*/false);
    kick(0, dt, dt);
    drift(dt / 2, time_at(1));
    supply(time_at(0.75));
  } else {
    kick(composition_.outer_kick * last, composition_.outer_kick * dt, (last + dt) / 2);
    supply(time_at(0.25));
    double length = composition_.first_drift;
    for (const Composition::Stage& stage : composition_.inner) {
      drift(std::exchange(length, stage.drift) * dt, time_at(stage.time));
      solve_field(time_at(stage.time));
      record(/*ends_step=*/false);
      kick(0, stage.kick * dt);
    }
    drift(length * dt, time_at(1));
    supply(time_at(0.75));
    solve_field(time_at(1));
  }
  record(/*ends_step=*/!is_within_step());
}

void VlasovPoisson::begin_substep() {
  if (!is_within_step()) {
    if (review_is_due()) {
      choose_substeps();
      log_.flush();
      inspect_fluids();
    }
    begin_step(step_ + 1);
    stepping_.done = 0;
    if (std::exchange(stepping_.count, stepping_.wanted) != stepping_.wanted) prepare_supplies();
  }
  ++stepping_.done;
  is_inspected_ = false;
}

void VlasovPoisson::prepare_supplies() {
  for (std::size_t index = 0; index < species_.size(); ++index) {
    if (config_.species[index].has_supply())
      processes_[index].supply.emplace(runtime_, plan_, config_, species_[index], substep() / 2);
  }
}

void VlasovPoisson::drain() {
  runtime_.wait();
  log_.flush();
  if (!measured_.is_finite()) throw std::runtime_error("the values are no longer finite");
  inspect_fluids();
}

void VlasovPoisson::finish() {
  if (const double last = lagging_substep(); last != 0 && !is_within_step()) {
    kick(composition_.outer_kick * last, composition_.outer_kick * last, last);
    record(/*ends_step=*/false);
  }
  runtime_.wait();
  log_.flush();
  add_row(measured_, {});
}

double VlasovPoisson::time_at(double fraction) const {
  return (static_cast<double>(step_ - 1) + (stepping_.done - 1 + fraction) / stepping_.count) *
         config_.time.dt;
}

double VlasovPoisson::lagging_substep() const {
  return config_.scheme.splitting != Splitting::strang_xvx && step_ > 0 ? substep() : 0;
}

void VlasovPoisson::drift(double dt, double end_time) {
  for (Distribution& f : species_) f.drift(dt);
  poisson_.collect(species_, dt);
  for (Processes& processes : processes_) processes.moments_are_current = true;
  open_interval_.time = end_time;
}

void VlasovPoisson::kick(double before, double after, double collision_dt) {
  for (Distribution& f : species_) f.send_edges();
  for (std::size_t index = 0; drive_ && index < species_.size(); ++index)
    drive_->measure(index, poisson_.weights());
  for (int index = 0; Distribution & f : species_)
    f.kick(force_on(index++, collision_dt), before + after);
  for (Processes& processes : processes_) processes.moments_are_current = false;
  open_interval_.kick_before = before;
  open_interval_.kick_after = after;
}

void VlasovPoisson::supply(double time) {
  if (measured_.tallies.empty()) return;
  // A row needs the sums after its kick, which a drift keeps and a source does not.
  if (open_interval_.kick() != 0) record(/*ends_step=*/false);
  update_moments();
  const StepLog::Slot slot = open_slot();
  for (std::size_t index = 0; index < processes_.size(); ++index) {
    Processes& processes = processes_[index];
    if (!processes.supply) continue;
    processes.supply->submit(
        time, field_,
        {slot.page, slot.at + supply_sums_at(config_, index, open_interval_.supplies)});
    processes.moments_are_current = false;
  }
  ++open_interval_.supplies;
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
  if (drive_) drive_->add_to(field_, time);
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
