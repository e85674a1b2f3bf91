#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <limits>

#include "solver/cli/commands.hpp"
#include "solver/config/config.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/simulation.hpp"
#include "solver/run/report.hpp"

namespace vlasta {
namespace {

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

/// Free streaming rebuilds a wave k at t = 2 pi / (k dv). For the longest wave that is L / dv.
double recurrence_time(const Config& config, const SpeciesConfig& species) {
  double earliest = std::numeric_limits<double>::infinity();
  for (std::size_t d = 0; d < config.space_axes.size(); ++d) {
    earliest =
        std::min(earliest, config.space_axes[d].length() / species.velocity_axes[d].spacing());
  }
  return earliest;
}

/// As comments, so that the whole output is still a config.
void print_line(const char* label, const std::string& text) {
  std::cout << fmt::format("# {:<16}{}\n", label, text);
}

void print_choices(const Choices& choices, int ranks) {
  print_line("points", std::to_string(choices.points));
  print_line("workers", fmt::format("{} with {}, scheduler {}", count_of(ranks, "rank"),
                                    describe_workers(choices), choices.scheduler));
  print_line("tiles", fmt::format("{} x {}", count_of(choices.space_blocks, "space block"),
                                  count_of(choices.velocity_blocks, "velocity block")));
  print_line("memory",
             fmt::format("{} on the host and {} on GPUs, for each rank",
                         format_bytes(choices.host_bytes), format_bytes(choices.gpu_bytes)));
  print_line("memory traffic",
             format_bytes(choices.memory_traffic_bytes) + " for each rank and step");
  if (ranks > 1) {
    print_line("network traffic", fmt::format("{} sent for each rank and step, by {}",
                                              format_bytes(choices.sent_bytes), choices.exchange));
  }
  print_line("tasks", fmt::format("{} for each rank and step", choices.tasks));
}

void print_recurrence(const Config& config) {
  const double end = static_cast<double>(config.time.steps) * config.time.dt;
  for (const SpeciesConfig& species : config.species) {
    const double time = recurrence_time(config, species);
    print_line("recurrence",
               fmt::format("t = {:.4g} for {}, {} the end at t = {:.6g}", time,
                           format_key(species.name), time > end ? "after" : "BEFORE", end));
  }
}

}  // namespace

void check_command(const CheckOptions& options) {
  const Config config = load_config(options.input.file, options.input.overrides);
  // First, as it refuses at once a grid that would take hours to sample.
  const Choices choices = predict(config, options.ranks);
  check_initial_state(config);
  std::cout << config.resolved_toml << "\n# The case is valid.\n";
  print_choices(choices, options.ranks);
  print_recurrence(config);
}

}  // namespace vlasta
