#include "solver/analysis/tune/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "solver/base/clock.hpp"
#include "solver/base/text.hpp"

namespace vlasta::inline analysis {
namespace {

constexpr int most_rows = 12;

using Cells = std::vector<std::string>;

std::string describe(const Settings& settings) {
  const std::vector<std::string> changes = settings.changes();
  return changes.empty() ? "the defaults" : fmt::format("{}", fmt::join(changes, " "));
}

std::string remark_on(const Candidate& candidate, const Tuning& tuning) {
  Cells remarks;
  if (candidate.resolved == tuning.chosen.resolved) remarks.emplace_back("chosen");
  if (candidate.settings == Settings()) remarks.emplace_back("defaults");
  if (candidate.cut_short) remarks.emplace_back("cut short");
  return fmt::format("{}", fmt::join(remarks, ", "));
}

/// The last cell of a row is a remark; the others are right-aligned.
std::string align(const std::vector<Cells>& rows) {
  std::string text;
  for (const Cells& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      std::size_t width = 0;
      for (const Cells& other : rows) width = std::max(width, other[column].size());
      text += fmt::format("  {:>{}}", row[column], width);
    }
    text += row.back().empty() ? "\n" : "  " + row.back() + "\n";
  }
  return text;
}

}  // namespace

std::string progress_line(const Settings& settings, const Trial& trial, double now) {
  return fmt::format("{:6.1f} s  {:>8} a step  {}{}\n", now,
                     format_duration(trial.seconds_per_step), describe(settings),
                     trial.cut_short ? " (cut short)" : "");
}

std::string ranked_table(const Tuning& tuning) {
  std::vector<Knob> columns;
  std::vector<Cells> rows{{"rank", "a step", "trials"}};
  for (const KnobName& name : knobs) {
    const auto has_effect = [&](const Candidate& each) {
      return !each.resolved[name.knob].empty();
    };
    if (std::ranges::none_of(tuning.ranked, has_effect)) continue;
    columns.push_back(name.knob);
    rows.front().emplace_back(name.heading);
  }
  rows.front().emplace_back();

  int rank = 0;
  for (const Candidate& candidate : tuning.ranked) {
    if (++rank > most_rows && candidate.resolved != tuning.chosen.resolved &&
        candidate.resolved != tuning.baseline.resolved) {
      continue;
    }
    Cells row{std::to_string(rank), format_duration(candidate.typical()),
              std::to_string(candidate.seconds_per_step.size())};
    for (const Knob knob : columns) {
      row.push_back(candidate.resolved[knob].empty() ? "-" : candidate.resolved[knob]);
    }
    row.push_back(remark_on(candidate, tuning));
    rows.push_back(row);
  }
  return align(rows);
}

std::string verdict(const Tuning& tuning) {
  const std::string baseline = describe(tuning.baseline.settings);
  std::string text =
      tuning.chosen.resolved == tuning.baseline.resolved
          ? fmt::format("Kept {}: nothing was faster by more than the noise.\n", baseline)
          : fmt::format("Chose {}: {:.2f} times as fast as {}.\n", describe(tuning.chosen.settings),
                        tuning.speedup, baseline);
  if (tuning.ran_out_of_time) {
    text += "The budget ran out before every key was tried; a larger --budget may find more.\n";
  }
  return text;
}

}  // namespace vlasta::inline analysis
