#include "solver/models/vlasov_poisson/model.hpp"

#include "codelets/reduction/diagnostics.hpp"
#include "solver/models/vlasov_poisson/initial_fields.hpp"
#include "solver/models/vlasov_poisson/initial_state.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta::inline models::vlasov_poisson {

VlasovPoisson::VlasovPoisson(const ModelContext& context, const VlasovConfig& config)
    : TaskModel(context, config),
      config_(config),
      composition_(composition_of(config.scheme.splitting)),
      collisions_need_(need_of_collisions(config)),
      drives_need_(need_of_drives(config)),
      species_(make_species()),
      fields_(context, config, species_),
      log_(log_entry_size(config), steps_a_page(),
           [this](std::span<const double> values) { read_entry(values); }),
      no_outflow_(std::vector{0.0}),
      measured_(config),
      balances_(config) {
  if (!runtime_.is_dry()) check_timed_expressions(config);
  for (const Species& species : species_) declare_state(species.config.name, species.f);
  prepare_sources();
  if (!config.space_axes[0].weights.empty())
    space_weights_.emplace(relative_weights(config.space_axes));
  runtime_.reserve_scratch(0, cuda_record_scratch);
}

std::deque<Species> VlasovPoisson::make_species() {
  const bool is_fluid = collisions_need_.count > 1 && collisions_need_.granted(config_.time) > 1;
  std::deque<Species> species;
  while (species.size() < config_.species.size())
    species.emplace_back(context_, config_, species.size(), is_fluid);
  return species;
}

void VlasovPoisson::fill() {
  for (const Species& species : species_)
    fill_initial_state(species.f, config_, species.config, context_.host_threads);
}

void VlasovPoisson::begin() {
  for (Species& species : species_) {
    if (species.config.stored) species.clip();
  }
  if (config_.walls) charge_walls_as_stored();
  if (config_.is_electromagnetic) {
    std::vector<double> fields;
    read_input([&] { fields = initial_fields(config_); });
    fields_.start_waves(fields);
  }
  take_up_state();
}

void VlasovPoisson::take_up_state() {
  solve_field(time_at(1));
  record(/*ends_step=*/true);
}

void VlasovPoisson::advance() {
  const double last = lagging_substep();
  begin_substep();
  const double dt = substep();
  if (config_.is_electromagnetic && last == 0) make_force(field_time_);
  if (config_.scheme.splitting == Splitting::strang_xvx) {
    apply_sources(time_at(0.25), /*sums_after=*/false);
    drift(dt / 2, time_at(0.5));
    solve_field(time_at(0.5));
    if (config_.walls || config_.has_sources() || has_operators()) record(/*ends_step=*/false);
    kick(0, dt, dt);
    drift(dt / 2, time_at(1));
    apply_sources(time_at(0.75), /*sums_after=*/true);
  } else {
    kick(composition_.outer_kick * last, composition_.outer_kick * dt, (last + dt) / 2);
    apply_sources(time_at(0.25), /*sums_after=*/false);
    double length = composition_.first_drift;
    for (const Composition::Stage& stage : composition_.inner) {
      drift(std::exchange(length, stage.drift) * dt, time_at(stage.time));
      solve_field(time_at(stage.time));
      record(/*ends_step=*/false);
      kick(0, stage.kick * dt);
    }
    drift(length * dt, time_at(1));
    apply_sources(time_at(0.75), /*sums_after=*/true);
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
    if (std::exchange(stepping_.count, stepping_.wanted) != stepping_.wanted) prepare_sources();
  }
  ++stepping_.done;
  is_inspected_ = false;
}

void VlasovPoisson::prepare_sources() {
  for (Species& species : species_) {
    if (species.config.has_source())
      species.source.emplace(species.f, source_terms(config_, species.config), substep() / 2);
  }
}

bool VlasovPoisson::read_measurements() {
  force_.check_promise();
  log_.flush();
  if (measured_.is_finite()) inspect_fluids();
  return measured_.is_finite();
}

void VlasovPoisson::finish() {
  is_finishing_ = true;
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
  return config_.scheme.splitting != Splitting::strang_xvx && step_ > first_step_ ? substep() : 0;
}

void VlasovPoisson::drift(double dt, double end_time) {
  fields_.before_drift();
  for (Species& species : species_) species.space.drift(dt);
  fields_.after_drift(dt);
  if (config_.walls) collect_on_walls(dt);
  open_interval_.time = end_time;
  drifted_ += std::abs(dt);
}

void VlasovPoisson::kick(double before, double after, double collision_dt) {
  for (Species& species : species_) species.velocity.send_halos();
  measure_kick(before, after);
  for (Species& species : species_) {
    species.velocity.kick(force_, before + after, species.colliding(field_time_, collision_dt));
    species.space.forget_moments();
  }
  open_interval_.kick_before = before;
  open_interval_.kick_after = after;
}

void VlasovPoisson::measure_kick(double before, double after) {
  std::optional<Drive>& drive = fields_.drive();
  Buffer& field = *fields_.total().tile();
  const bool ends_row = before != 0 && (stepping_.done == 1 || is_finishing_);
  for (std::size_t index = 0; index < species_.size(); ++index) {
    std::optional<Fluxes>& fluxes = species_[index].fluxes;
    if (fluxes && (ends_row || drive || config_.is_electromagnetic)) {
      fluxes->kick(field, drive ? Buffers{&drive->at(field_time_)} : Buffers{}, before,
                   before + after);
    } else if (fluxes) {
      fluxes->forget();
    } else if (drive) {
      drive->measure(index, species_[index].f, field_time_, field, one_or_none(space_weights_));
    }
  }
}

void VlasovPoisson::apply_sources(double time, bool sums_after) {
  if (!config_.has_sources() && !has_operators()) return;
  // The counts need the moments from before the source. A pass that must sum them applies it too.
  std::vector<bool> is_applied;
  for (Species& species : species_) {
    if (species.source) species.source->prepare(time);
    is_applied.push_back(species.source && context_.plan.fuse && !species.space.has_moments());
    if (is_applied.back()) species.space.measure_with(species.source->pass(Summed::before));
  }
  // A row needs the sums after its kick, which a drift keeps and a source does not.
  if (open_interval_.kick() != 0) record(/*ends_step=*/false);
  for (std::size_t index = 0; index < species_.size(); ++index) {
    Species& species = species_[index];
    if (species.source) {
      const StepLog::Slot slot = open_slot();
      species.source->count(
          species.space.moments(), *fields_.electrostatic().tile(),
          {slot.page, slot.at + source_sums_at(config_, index, open_interval_.sources)});
    }
    if (species.source || has_operators()) species.forget_moments();
    if (!species.source || is_applied[index]) continue;
    if (sums_after && context_.plan.fuse && !has_operators()) {
      species.space.measure_with(species.source->pass(Summed::after));
    } else {
      species.source->apply();
    }
  }
  ++open_interval_.sources;
  apply_operators(substep() / 2);
}

void VlasovPoisson::solve_field(double time) {
  fields_.solve_poisson(time);
  make_force(time);
}

void VlasovPoisson::make_force(double time) {
  field_time_ = time;
  fields_.add_up(time, lagging_substep());
  Force earlier = std::exchange(force_, Force(fields_.total()));
  force_.follow(earlier, std::exchange(drifted_, 0), plasma_scales());
}

}  // namespace vlasta::inline models::vlasov_poisson
