#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {
namespace {

std::int64_t read_steps(const Setting& table, double dt) {
  table.keep_one_of("steps", "end");
  if (table.has("end")) {
    const Setting end = table.required("end");
    const double steps = std::round(end.real() / dt);
    if (end.real() < 0 || steps > limits::steps) {
      end.expected(fmt::format("a time from 0 to {} steps of dt = {}", limits::steps, dt));
    }
    // The steps must follow a change of the constants.
    if (end.text() || table.required("dt").text()) return static_cast<std::int64_t>(steps);
    table.erase("end");
    table.optional("steps", static_cast<std::int64_t>(steps));
  }
  if (!table.has("steps")) table.refuse("the length of the run is missing; add steps or end");
  return table.required("steps").integer(0, limits::steps);
}

/// The seconds in one of Slurm's ways to write a duration.
std::optional<double> clock_seconds(const std::string& text) {
  struct Form {
    std::string_view separators;
    std::array<double, 4> units;
  };
  constexpr std::array<Form, 5> forms{{{":", {60, 1}},
                                       {"::", {3600, 60, 1}},
                                       {"-", {86400, 3600}},
                                       {"-:", {86400, 3600, 60}},
                                       {"-::", {86400, 3600, 60, 1}}}};
  std::string separators;
  std::vector<double> fields;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", start), text.size());
    if (end == start) return std::nullopt;
    fields.push_back(std::strtod(text.substr(start, end - start).c_str(), nullptr));
    separators += text.substr(end, 1);
    start = end + 1;
  }
  const auto* form = std::ranges::find(forms, separators, &Form::separators);
  if (form == forms.end()) return std::nullopt;
  double seconds = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) seconds += fields[i] * form->units[i];
  return seconds;
}

std::optional<double> read_wall_limit(const Setting& setting) {
  const std::string text = setting.text().value_or("");
  if (text == "none") return std::nullopt;
  if (const auto seconds = clock_seconds(text)) {
    setting.resolve_to(*seconds);
  } else if (text.find(':') != std::string::npos) {
    setting.expected(R"(seconds, "HH:MM:SS", "D-HH:MM:SS" or "none")");
  }
  return setting.positive_real();
}

}  // namespace

TimeConfig read_time(const Setting& table, bool has_substeps) {
  Names keys{"dt", "steps", "end", "wall_limit"};
  if (has_substeps) keys.emplace_back("substeps");
  table.allow(keys);
  const double dt = table.required("dt").positive_real();
  TimeConfig time{.dt = dt,
                  .steps = read_steps(table, dt),
                  .wall_limit_seconds = read_wall_limit(table.optional("wall_limit", "none"))};
  if (!has_substeps) return time;
  if (const auto substeps = table.unless_auto("substeps"))
    time.substeps = substeps->small_integer(1, limits::substeps);
  return time;
}

Interpolation read_interpolation(const Setting& scheme) {
  return static_cast<Interpolation>(
      scheme.optional("interpolation", "spline3")
          .choice({interpolation_names.begin(), interpolation_names.end()}));
}

Precision read_precision(const Setting& scheme) {
  return static_cast<Precision>(
      scheme.optional("precision", "float64").choice({"float64", "float32"}));
}

}  // namespace vlasta::inline config
