#include "solver/analysis/tune/simulation_bench.hpp"

#include <algorithm>

#include "runtime/machine.hpp"
#include "solver/base/clock.hpp"
#include "solver/base/failure.hpp"
#include "solver/input/load_case.hpp"
#include "solver/models/registry.hpp"
#include "solver/run/forecast.hpp"
#include "solver/run/simulation.hpp"

namespace vlasta::inline analysis {
namespace {

Settings resolve(const Settings& settings, const Choices& choices) {
  // A model with batches counts its velocity blocks by them, and has none of the sweeps' kernels.
  const bool has_batches = choices.batch > 0;
  const auto shape = [&](int workers, const OrAuto<int>& value) {
    return workers > 0 && !has_batches ? std::to_string(*value) : "";
  };
  // Beside GPUs, "auto" also fixes where tasks run, so it differs from naming the same policy.
  const bool places_tasks = choices.gpu_workers > 0 && settings[Knob::scheduler] == "auto";
  return settings.with(Knob::space_blocks, choices.space_blocks)
      .with(Knob::velocity_blocks, has_batches ? "" : std::to_string(choices.velocity_blocks))
      .with(Knob::batch, has_batches ? std::to_string(choices.batch) : "")
      .with(Knob::scheduler, places_tasks ? "auto" : choices.scheduler)
      .with(Knob::cpus, choices.cpu_workers)
      .with(Knob::gpus, choices.gpu_workers)
      .with(Knob::exchange, choices.exchange == "none" ? "" : choices.exchange)
      .with(Knob::cpu_panel, shape(choices.cpu_workers, choices.kernels.cpu_panel))
      .with(Knob::cpu_unroll, shape(choices.cpu_workers, choices.kernels.cpu_unroll))
      .with(Knob::cuda_threads, shape(choices.gpu_workers, choices.kernels.cuda_threads))
      .with(Knob::cuda_march, shape(choices.gpu_workers, choices.kernels.cuda_march));
}

/// The largest of the ranks' times.
double agreed(const World& world, double seconds) {
  return 1e-9 * static_cast<double>(world.max(std::llround(1e9 * seconds)));
}

double time_steps(const World& world, Model& model, int steps) {
  const double start = process_seconds();
  for (int step = 0; step < steps; ++step) model.step();
  on_every_rank(world, [&] { model.drain(); });
  model.take_rows();
  return agreed(world, process_seconds() - start);
}

}  // namespace

std::unique_ptr<Case> with_settings(const Case& config, const Settings& settings) {
  std::vector<std::string> overrides = settings.overrides();
  if (!model_named(config.model)->has_batches) std::erase(overrides, "granularity.batch=auto");
  return parse_case(config.resolved_toml, config.file, overrides);
}

Capacity SimulationBench::capacity() {
  const Machine machine = detect_machine(world_, true);
  const auto least = [&](std::int64_t count) { return static_cast<int>(-world_.max(-count)); };
  return {least(machine.cpu_quota), least(std::ssize(machine.gpus))};
}

double SimulationBench::now() { return agreed(world_, process_seconds()); }

std::optional<Settings> SimulationBench::foresee(const Settings& settings) {
  // For several ranks, `predict` has to guess how they are spread over hosts and cores.
  if (world_.size() > 1) return std::nullopt;
  return resolve(settings, forecast(*with_settings(config_, settings), {}, plugins_).choices);
}

Trial SimulationBench::time(const Settings& settings, const Allowance& allowance) {
  const auto config = with_settings(config_, settings);
  Simulation simulation(world_, *config, plugins_);
  Model& model = simulation.model();
  model.start();
  time_steps(world_, model, 0);
  // The first step also makes plans and touches memory, so it counts only if no other fits.
  Trial trial{resolve(settings, simulation.choices()), time_steps(world_, model, 1), true};

  // Batches grow until one fills the window. Steps overlap within a batch, as they do in a run.
  for (int steps = 1; now() + steps * trial.seconds_per_step < allowance.deadline;) {
    const double seconds = time_steps(world_, model, steps);
    trial.seconds_per_step = seconds / steps;
    // A very short batch is mostly the wait at its end.
    if (trial.seconds_per_step > allowance.hopeless_step && seconds > allowance.window / 8) break;
    if (seconds > (steps > 1 ? 0.6 : 4) * allowance.window) {
      trial.cut_short = false;
      break;
    }
    const double to_fill = std::ceil(allowance.window / trial.seconds_per_step);
    steps = static_cast<int>(std::clamp(to_fill, 2.0, 32.0 * steps));
  }
  return trial;
}

}  // namespace vlasta::inline analysis
