#include "solver/run/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/base/clock.hpp"
#include "solver/base/text.hpp"

namespace vlasta::inline run {
namespace {

std::string headline(const Config& config, const Outcome& outcome) {
  const double time = static_cast<double>(outcome.last_step) * config.time.dt;
  if (outcome.ending == Ending::finished) {
    return fmt::format("Finished at step {}, t = {:.6g}.\n", outcome.last_step, time);
  }
  return fmt::format("Stopped by {} at step {} of {}, t = {:.6g}, with a checkpoint.\n",
                     outcome.ending == Ending::signal ? "a signal" : "time.wall_limit",
                     outcome.last_step, config.time.steps, time);
}

std::string speed(const Summary& summary) {
  const Outcome& outcome = summary.outcome;
  if (outcome.steps_made() == 0) return "";
  const double pace = outcome.per_step(outcome.seconds);
  return fmt::format("  speed    {} a step, {:.3g} ns a point; {} in all, after {} of start-up\n",
                     format_duration(pace),
                     1e9 * pace / static_cast<double>(summary.choices.points),
                     format_duration(outcome.seconds), format_duration(summary.startup_seconds));
}

std::string describe(const Diagnostics& diagnostics, const Balance& balance) {
  const auto& [label, terms] = balance;
  const std::optional<double> held = diagnostics.first(terms.front().first);
  if (!held) return "";
  double change = 0;
  double scale = std::abs(*held);
  std::string scale_name = "its first value";
  std::string sum;
  for (const auto& [name, sign] : terms) {
    const std::optional<double> first = diagnostics.first(name);
    const std::optional<double> latest = diagnostics.latest(name);
    if (!first || !latest) continue;
    if (std::isnan(*first))
      return fmt::format("  {:<8} unknown, since the run began without {}\n", label, name);
    change += sign * (*latest - *first);
    sum += sum.empty() ? name : fmt::format(" {} {}", sign > 0 ? '+' : '-', name);
    if (sign < 0 && std::abs(*latest) > scale) {
      scale = std::abs(*latest);
      scale_name = name;
    }
  }
  if (scale == 0) return fmt::format("  {:<8} {} went from 0 to {:.1e}\n", label, sum, change);
  return fmt::format("  {:<8} {} changed by {:.1e} of {}\n", label, sum, change / scale,
                     scale_name);
}

}  // namespace

std::string describe_workers(const Choices& choices) {
  std::string cpus = count_of(choices.cpu_workers, "CPU worker");
  const std::string gpus = count_of(choices.gpu_workers, "GPU");
  if (choices.gpu_workers == 0) return cpus;
  return choices.cpu_workers == 0 ? gpus : cpus + " and " + gpus;
}

std::string opening_report(const Config& config, const Choices& choices, int ranks,
                           const std::filesystem::path& folder, std::int64_t first_step) {
  return fmt::format(
      "{0}: {1}, {2} points in {3} x {4} tiles, steps {5} to {6}\n"
      "{7} with {8}, scheduler {9}, writing to {10}\n",
      config.file, choices.title, choices.points, choices.space_blocks, choices.velocity_blocks,
      first_step, config.time.steps, count_of(ranks, "rank"), describe_workers(choices),
      choices.scheduler, folder.string());
}

std::string closing_report(const Config& config, const Summary& summary,
                           const Diagnostics& diagnostics, const std::vector<Balance>& balances,
                           const std::vector<CaseNote>& notes,
                           const std::filesystem::path& folder) {
  std::string text = headline(config, summary.outcome) + speed(summary);
  for (const Balance& balance : balances) text += describe(diagnostics, balance);
  for (const CaseNote& note : notes) text += fmt::format("  {:<8} {}\n", note.label, note.text);
  text += fmt::format("  results  {}\n", folder.string());
  if (summary.outcome.ending != Ending::finished) {
    text += "To go on, run the case again with --resume and that folder as --output.\n";
  }
  return text;
}

}  // namespace vlasta::inline run
