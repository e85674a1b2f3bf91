#include <fmt/core.h>

#include <array>
#include <iostream>

#include "solver/cli/commands.hpp"
#include "solver/config/config.hpp"
#include "solver/models/model_kind.hpp"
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

}  // namespace

void check_command(const CheckOptions& options) {
  const Config config = load_config(options.input.file, options.input.overrides);
  // First, as it refuses at once a grid that would take hours to sample.
  const Choices choices = predict(config, options.ranks);
  const std::vector<CaseNote> notes = kind_of(config).check(config);
  kind_of(config).check_soundness(config);
  std::cout << config.resolved_toml << "\n# The case is valid.\n";
  print_choices(choices, options.ranks);
  for (const CaseNote& note : notes) print_line(note.label, note.text);
}

}  // namespace vlasta
