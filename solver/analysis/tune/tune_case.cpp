#include "solver/analysis/tune/tune_case.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <strings.h>

#include <ostream>
#include <system_error>

#include "solver/analysis/tune/report.hpp"
#include "solver/analysis/tune/simulation_bench.hpp"
#include "solver/base/clock.hpp"
#include "solver/base/failure.hpp"
#include "solver/base/input_error.hpp"
#include "solver/base/text.hpp"
#include "solver/io/files.hpp"
#include "solver/models/registry.hpp"
#include "solver/run/report.hpp"

namespace vlasta::inline analysis {
namespace {

namespace fs = std::filesystem;

/// Where `file` leads, once it has proved that it can be replaced.
fs::path writable_target(const fs::path& file) {
  const auto refusal = [&](const std::string& reason) {
    return InputError(
        fmt::format("--write: cannot write {}: {}; name another file", file.string(), reason));
  };
  if (model_of_deck(file) != nullptr) {
    throw refusal("the config is TOML, but that name would be read as another code's deck");
  }
  try {
    fs::path target = fs::weakly_canonical(file);
    if (fs::exists(target)) {
      if (!fs::is_regular_file(target)) throw refusal("it is not a regular file");
      const Descriptor existing(target, O_WRONLY);
    }
    const PartialFile probe(target);
    const Descriptor created(probe.path(), O_WRONLY | O_CREAT);
    return target;
  } catch (const std::system_error& error) {
    throw refusal(error.code().message());
  }
}

}  // namespace

void tune_case(const World& world, const Case& config, const PluginMakers& plugins,
               const fs::path& file, double budget_seconds, std::ostream& out) {
  fs::path target;
  on_root(world, [&] { target = writable_target(file); });

  const std::string ranks = count_of(world.size(), "rank");
  int trials = 0;
  const auto show = [&](const Settings& settings, const Trial& trial, double now) {
    if (!world.is_root()) return;
    if (trials++ == 0) {
      out << fmt::format("Tuning {} on {} for up to {}.\n", config.file, ranks,
                         format_duration(budget_seconds));
    }
    out << progress_line(settings, trial, now) << std::flush;
  };
  SimulationBench bench(world, config, plugins);
  const Tuning tuning = search(bench, Settings(config), budget_seconds, show);

  on_root(world, [&] {
    out << fmt::format("\n{} in {}:\n", count_of(std::ssize(tuning.ranked), "candidate"),
                       count_of(trials, "trial"))
        << ranked_table(tuning) << '\n'
        << verdict(tuning);
    write_text_file(target, [&](std::ostream& toml) {
      toml << fmt::format("# Tuned on {}, each with {} and {}: {} a step.\n", ranks,
                          count_of(tuning.chosen.resolved.number(Knob::cpus), "CPU worker"),
                          count_of(tuning.chosen.resolved.number(Knob::gpus), "GPU"),
                          format_duration(tuning.chosen.typical()))
           << with_settings(config, tuning.chosen.settings)->resolved_toml;
    });
    out << "Wrote " << file.string() << ".\n";
  });
}

}  // namespace vlasta::inline analysis
