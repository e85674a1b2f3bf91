#include "solver/analysis/trace/palette.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

namespace vlasta::inline analysis {
namespace {

/// Light enough for black text, and of distinct hues.
constexpr std::array first_colours{"#5b9bd5", "#f0a04b", "#52b788", "#a98bdc",
                                   "#e377ae", "#e8d547", "#7fdbe6", "#b58863",
                                   "#b5d95a", "#f4b6b0", "#a9b1ba", "#c9d7f8"};

/// Steps of the golden angle never return to a hue.
std::string colour_at(std::size_t index) {
  if (index < first_colours.size()) return first_colours.at(index);
  const auto channel = [index](double phase) {
    const double wave = std::cos(2.39996 * static_cast<double>(index) + phase);
    return std::lround(index % 2 == 0 ? 140 + 75 * wave : 205 + 48 * wave);
  };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(2.094), channel(4.189));
}

}  // namespace

std::map<std::string, std::string, std::less<>> codelet_colours(const Trace& trace) {
  std::map<std::string, std::string, std::less<>> colours;
  for (const TaskEvent& task : trace.tasks) colours.try_emplace(task.codelet);
  // The sweeps take most of the time, and go first so that they look the same in every run.
  std::size_t index = 0;
  for (const bool is_sweep : {true, false}) {
    for (auto& [codelet, colour] : colours) {
      if (codelet.starts_with("sweep") == is_sweep) colour = colour_at(index++);
    }
  }
  return colours;
}

}  // namespace vlasta::inline analysis
