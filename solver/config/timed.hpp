#pragma once

#include <span>

#include "solver/config/config.hpp"
#include "solver/config/setting.hpp"

// Expressions of position and the time t.
namespace vlasta::inline config {

Expression read_timed(const Setting& setting, std::span<const Axis> space_axes);

bool depends_on(const Expression& expression, const std::string& name);
bool depends_on_time(const Expression& expression);
bool depends_on_position(const Expression& expression, std::span<const Axis> space_axes);

enum class Sign { any, not_negative };

/// Writes its value at every space point. Throws InputError, naming the point and the time, where
/// it is not finite or has the wrong sign.
void sample_at(const Expression& expression, Sign sign, std::span<const Axis> space_axes,
               double time, std::span<double> values);

/// Its largest size at a bounded number of steps spread over the run, or that error.
double largest_over_run(const Config& config, const Expression& expression, Sign sign);

/// The space axes, and then "t" with a node for each step.
std::vector<Axis> axes_over_run(const Config& config);

/// Root mean squares over the run and over space. Jumps do not count as slopes.
struct Variation {
  double spread = 0;  ///< About the mean along the axis.
  double slope = 0;
};
/// Along the space axis with that name, or "t". Zero if the expression is not finite between nodes.
Variation variation_along(const Config& config, const Expression& expression,
                          const std::string& name);

}  // namespace vlasta::inline config
