#include <fmt/format.h>

#include <iostream>

#include "solver/base/text.hpp"
#include "solver/cli/commands.hpp"
#include "solver/run/rank_grids.hpp"
#include "solver/run/report.hpp"
#include "solver/run/simulation.hpp"

namespace vlasta::inline cli {
namespace {

/// As comments, so that the whole output is still a config.
void print_line(const std::string& label, const std::string& text) {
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

void print_scaling(const Case& config, const Forecast& predicted) {
  const Cluster& cluster = predicted.cluster;
  if (!predicted.choices.rank_grid.empty())
    print_line("rank grid", describe_grid(config, predicted.choices.rank_grid));
  print_line(
      "cluster",
      fmt::format(
          "{} a host; GB/s: {:.4g} for a rank's sweeps, {:.4g} within a host, {:.4g} between hosts",
          count_of(*cluster.ranks_per_host, "rank"), *cluster.sweep_rate, *cluster.host_link_rate,
          cluster.network_rate));
  if (predicted.choices.f_exceeds_gpu)
    return print_line("prediction", "none, since f does not fit on the GPUs; use more of them");
  print_line("prediction", fmt::format("{:.4g} ms a step, at {:.0f}% parallel efficiency",
                                       1e3 * predicted.seconds, 100 * predicted.efficiency));
}

}  // namespace

void check_command(const CheckOptions& options, const PluginMakers& plugins) {
  const auto config = load_case(options.input.file, options.input.overrides);
  // First, as it refuses at once a grid that would take hours to sample.
  const Forecast predicted = forecast(*config, options.cluster, plugins);
  const std::vector<CaseNote> notes = config->check();
  config->check_soundness();
  std::cout << config->resolved_toml << "\n# The case is valid.\n";
  print_choices(predicted.choices, options.cluster.ranks);
  if (options.cluster.ranks > 1) print_scaling(*config, predicted);
  for (const CaseNote& note : notes) print_line(note.label, note.text);
}

}  // namespace vlasta::inline cli
