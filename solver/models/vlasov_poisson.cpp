#include "solver/models/vlasov_poisson.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "codelets/reduction/diagnostics.hpp"
#include "solver/input_error.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/initial_state.hpp"

namespace vlasta {
namespace {

/// Quick steps are read back many at a time.
int steps_a_page(const Config& config, const RunPlan& plan) {
  const std::int64_t points_a_page =
      plan.gpu_workers > 0 && !plan.tiles_travel ? 1L << 32 : 1L << 26;
  return static_cast<int>(std::clamp<std::int64_t>(points_a_page / points_of(config), 1, 64));
}

}  // namespace

VlasovPoisson::VlasovPoisson(Runtime& runtime, const RunPlan& plan, const Config& config,
                             int host_threads, std::int64_t traced_steps)
    : runtime_(runtime),
      plan_(plan),
      config_(config),
      host_threads_(host_threads),
      traced_steps_(traced_steps),
      poisson_(box_of(config.space_axes), config.output.modes),
      mode_table_(poisson_.mode_table()),
      drift_method_({config.scheme.interpolation, swept_axes(config.space_axes), plan.kernels},
                    plan.fuse, plan.has_spare_tiles),
      field_(poisson_.field_size()),
      log_(config.species.size() * record_size(config), steps_a_page(config, plan),
           [this](std::span<const double> records) { read_records(records); }),
      measured_(config) {
  const std::size_t scratch = PoissonKernel::scratch_size(poisson_.box());
  runtime.reserve_scratch(scratch, std::max(scratch, cuda_record_scratch));
  if constexpr (built_with_cuda) runtime.on_each_gpu([&](Cuda& device) { poisson_.plan(device); });
  for (int index = 0; index < std::ssize(config.species); ++index) {
    species_.emplace_back(runtime, plan, config, index, drift_method_);
  }
}

void VlasovPoisson::start() {
  begin_step(0);
  std::string fault;
  try {
    for (Distribution& f : species_)
      fill_initial_state(runtime_, f, config_.space_axes, host_threads_);
  } catch (const InputError& error) {
    fault = error.what();
  }
  for (const std::string& of_rank : runtime_.world().gather(fault)) {
    if (!of_rank.empty()) throw InputError(of_rank);
  }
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

std::vector<Row> VlasovPoisson::take_rows() { return std::exchange(rows_, {}); }

void VlasovPoisson::begin_step(std::int64_t step) {
  runtime_.check_tasks();
  step_ = step;
  const std::int64_t first = std::max(config_.trace.first_step, first_traced_step_);
  const std::int64_t last = config_.trace.last_step.value_or(first + traced_steps_);
  runtime_.begin_step(step, traced_steps_ > 0 && first <= step && step <= last);
}

void VlasovPoisson::drift(double dt) {
  for (Distribution& f : species_) f.drift(dt);
  moments_are_current_ = true;
}

void VlasovPoisson::kick(double dt) {
  for (Distribution& f : species_) f.send_edges();
  for (Distribution& f : species_) f.kick(force(), dt);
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

Force VlasovPoisson::force() {
  return {field_, [this] {
            if (!strongest_field_) {
              const std::size_t points = points_of(config_.space_axes);
              const HostView<const double> field = field_.read();
              double strongest = 0;
              for (const double value :
                   field.subspan((config_.space_axes.size() - 1) * points, points)) {
                strongest = std::fmax(strongest, std::abs(value));
              }
              // Devices round differently, and doubles without a sign are ordered as their bits.
              strongest_field_ = std::bit_cast<double>(
                  runtime_.world().max(std::bit_cast<std::int64_t>(strongest)));
            }
            return *strongest_field_;
          }};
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
