#pragma once

#include <string_view>
#include <utility>

namespace vlasta::inline analysis {

/// The colour of a codelet's tasks, the same in every graph and chart. The first prefix wins.
inline std::string_view codelet_colour(std::string_view codelet) {
  constexpr std::pair<std::string_view, std::string_view> colours[] = {
      {"sweep_drift", "#5b9bd5"},   {"sweep_kick", "#f0a04b"},   {"sweep", "#8fa3e0"},
      {"interpolation", "#62b6cb"}, {"spline", "#e8c547"},       {"transpose", "#e377ae"},
      {"fft", "#a98bdc"},           {"displacement", "#a8c957"}, {"reduction", "#52b788"},
      {"halo", "#c4a07a"}};
  for (const auto& [prefix, colour] : colours) {
    if (codelet.starts_with(prefix)) return colour;
  }
  return "#a9b1ba";
}

}  // namespace vlasta::inline analysis
