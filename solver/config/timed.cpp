#include "solver/config/timed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "solver/base/input_error.hpp"
#include "solver/config/formula.hpp"
#include "solver/config/samples.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline config {
namespace {

std::vector<Axis> with_time(std::span<const Axis> space_axes, double time) {
  std::vector<Axis> axes(space_axes.begin(), space_axes.end());
  axes.push_back({.name = "t", .points = 1, .min = time, .max = time});
  return axes;
}

}  // namespace

Expression read_timed(const Setting& setting, std::span<const Axis> space_axes) {
  Expression expression = setting.expression(with_time(space_axes, 0));
  if (expression.constants.contains("t") && depends_on_time(expression))
    setting.refuse("t is the time here, and a constant has that name too; rename the constant");
  return expression;
}

bool depends_on(const Expression& expression, const std::string& name) {
  return std::ranges::count(names_in(expression.text, expression.origin), name) > 0;
}

bool depends_on_time(const Expression& expression) { return depends_on(expression, "t"); }

bool depends_on_position(const Expression& expression, std::span<const Axis> space_axes) {
  return std::ranges::any_of(space_axes,
                             [&](const Axis& axis) { return depends_on(expression, axis.name); });
}

void sample_at(const Expression& expression, Sign sign, std::span<const Axis> space_axes,
               double time, std::span<double> values) {
  expression.sample(with_time(space_axes, time), 0, values);
  const auto lowest = std::ranges::min_element(values);
  if (sign == Sign::any || *lowest >= 0) return;
  throw InputError(fmt::format("{}: {} is {:g} at {}, t = {:g}, and may not be negative",
                               expression.origin, format_text(expression.text), *lowest,
                               position_of(lowest - values.begin(), space_axes), time));
}

double largest_over_run(const Config& config, const Expression& expression, Sign sign) {
  const std::int64_t points = points_of(config.space_axes);
  std::vector<double> values(points);
  const std::int64_t steps = depends_on_time(expression) ? config.time.steps : 0;
  const std::int64_t gaps = std::min(steps, std::clamp<std::int64_t>((1 << 20) / points, 2, 1024));
  double largest = 0;
  for (std::int64_t index = 0; index <= gaps; ++index) {
    const std::int64_t step = index == 0 ? 0 : steps * index / gaps;
    sample_at(expression, sign, config.space_axes, static_cast<double>(step) * config.time.dt,
              values);
    for (const double value : values) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

std::vector<Axis> axes_over_run(const Config& config) {
  // Over a few steps any ramp would seem fast.
  const std::int64_t steps = std::max<std::int64_t>(config.time.steps, 64);
  std::vector<Axis> axes = config.space_axes;
  axes.push_back({.name = "t",
                  .points = static_cast<int>(std::min<std::int64_t>(steps, 1 << 30)),
                  .max = static_cast<double>(steps) * config.time.dt});
  return axes;
}

Variation variation_along(const Config& config, const Expression& expression,
                          const std::string& name) {
  if (!depends_on(expression, name)) return {};
  constexpr int lines = 32;
  constexpr int places = 512;
  const std::vector<Axis> axes = axes_over_run(config);
  const Axis& axis = *std::ranges::find(axes, name, &Axis::name);
  const double nudge = 1e-4 * axis.spacing();
  std::vector<double> values(3UL * places);
  double spread = 0;
  double slope = 0;
  for (int line = 0; line < lines; ++line) {
    Axis triples{.name = name, .points = 3 * places};
    for (int place = line * places; place < (line + 1) * places; ++place) {
      const double share = std::fmod(place * std::numbers::phi, 1);
      for (const int node : {0, 1, 2})
        triples.nodes.push_back(axis.min + share * (axis.length() - 2 * nudge) + node * nudge);
    }
    try {
      expression.sample(sample_line(axes, triples, line), 0, values);
    } catch (const InputError&) {
      return {};
    }
    double sum = 0;
    for (std::size_t first = 0; first < values.size(); first += 3) {
      const double* three = &values[first];
      const double change = std::min(std::abs(three[1] - three[0]), std::abs(three[2] - three[1]));
      sum += three[0] - values[0];
      spread += std::pow(three[0] - values[0], 2);
      const double rounding = 1e-13 * std::abs(three[1]);
      if (change > rounding) slope += std::pow(change / nudge, 2);
    }
    spread -= sum * sum / places;
  }
  return {std::sqrt(std::max(spread, 0.0) / (lines * places)), std::sqrt(slope / (lines * places))};
}

}  // namespace vlasta::inline config
