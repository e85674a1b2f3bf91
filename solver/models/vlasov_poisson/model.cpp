#include "solver/models/vlasov_poisson/model.hpp"

#include <stdexcept>
#include <utility>

#include "codelets/reduction/diagnostics.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/initial_state.hpp"

namespace vlasta {

VlasovPoisson::VlasovPoisson(const ModelContext& context)
    : TaskModel(context),
      poisson_(box_of(config_.space_axes), config_.output.modes),
      mode_table_(poisson_.mode_table()),
      drift_method_({config_.scheme.interpolation, swept_axes(config_.space_axes), plan_.kernels, 0,
                     config_.scheme.precision},
                    plan_.fuse, plan_.has_spare_tiles),
      field_(poisson_.field_size()),
      log_(config_.species.size() * record_size(config_), steps_a_page(),
           [this](std::span<const double> records) { read_records(records); }),
      measured_(config_) {
  const std::size_t scratch = PoissonKernel::scratch_size(poisson_.box());
  runtime_.reserve_scratch(scratch, std::max(scratch, cuda_record_scratch));
  if constexpr (built_with_cuda) runtime_.on_each_gpu([&](Cuda& device) { poisson_.plan(device); });
  for (int index = 0; index < std::ssize(config_.species); ++index) {
    species_.emplace_back(runtime_, plan_, config_, config_.species[index], plan_.tilings[index],
                          drift_method_);
  }
}

void VlasovPoisson::start() {
  begin_step(0);
  fill_together([&] {
    for (Distribution& f : species_) fill_initial_state(runtime_, f, config_, host_threads_);
  });
  measure();
  solve_field(field_);
  record();
}

void VlasovPoisson::step() {
  const double dt = config_.time.dt;
  begin_step(step_ + 1);
  if (config_.scheme.splitting == Splitting::strang) {
    kick(step_ == 1 ? dt / 2 : dt);
    drift(dt);
    solve_field(field_);
  } else {
    drift(dt / 2);
    solve_field(field_);
    kick(dt);
    drift(dt / 2);
  }
  record();
}

void VlasovPoisson::drain() {
  runtime_.wait();
  log_.flush();
  if (!measured_.is_finite()) throw std::runtime_error("the values are no longer finite");
}

void VlasovPoisson::finish() {
  if (is_staggered(config_, step_)) {
    kick(config_.time.dt);
    measure();
    record();
  }
  runtime_.wait();
  log_.flush();
  if (measured_step_ == step_) rows_.push_back(make_row(config_, step_, measured_, measured_));
}

void VlasovPoisson::drift(double dt) {
  for (Distribution& f : species_) f.drift(dt);
  moments_are_current_ = true;
}

void VlasovPoisson::kick(double dt) {
  for (Distribution& f : species_) f.send_edges();
  for (Distribution& f : species_) f.kick(force_on(f), dt);
}

void VlasovPoisson::measure() {
  for (Distribution& f : species_) f.measure();
}

void VlasovPoisson::solve_field(Buffer& field) {
  Buffers densities;
  std::vector<double> weights;
  for (Distribution& f : species_) {
    densities.push_back(&f.moments());
    weights.push_back(f.species().charge * cell_volume(f.species().velocity_axes));
  }
  runtime_.submit({"field", -1, 2, plan_.small_tasks}, SolvePoisson{poisson_, weights}, densities,
                  mode_table_, field);
  strongest_field_.reset();
}

Force VlasovPoisson::force_on(const Distribution& f) {
  const std::size_t points = points_of(config_.space_axes);
  const auto on = [this, points, &f](int block) {
    return Force::Part{field_, points,
                       static_cast<std::size_t>(f.tiling().fast.block(block).begin)};
  };
  const auto strongest = [this, points] {
    if (!strongest_field_) {
      strongest_field_ = strongest_on_any_rank(
          runtime_.world(),
          field_.read().subspan((config_.space_axes.size() - 1) * points, points));
    }
    return *strongest_field_;
  };
  return {on, strongest};
}

double VlasovPoisson::pending_kick() const {
  return is_staggered(config_, step_) ? config_.time.dt / 2 : 0;
}

void VlasovPoisson::record() {
  const StepLog::Slot slot = log_.next_slot();
  RecordDiagnostics codelet{static_cast<int>(points_of(config_.space_axes)),
                            static_cast<int>(config_.space_axes.size()), slot.at};
  for (Distribution& f : species_) {
    runtime_.submit({f.species().name, -1, 0, plan_.small_tasks}, codelet, field_, f.moments(),
                    f.outflow(), slot.page);
    codelet.at += record_size(config_);
  }
}

void VlasovPoisson::read_records(std::span<const double> records) {
  Measurement next(config_, records, measured_);
  if (measured_step_ >= 0) rows_.push_back(make_row(config_, measured_step_, measured_, next));
  measured_ = std::move(next);
  ++measured_step_;
}

}  // namespace vlasta
