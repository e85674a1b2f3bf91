#pragma once

#include <optional>
#include <string>

#include "solver/models/polar/geometry.hpp"

// A step is cut into substeps that are short enough for the waves of the equilibrium, and for the
// flow of the moment. Each sets a pace: the substeps that unit time needs.
namespace vlasta::inline models::polar {

/// In a step, unless `time_step` is waived.
inline constexpr double most_substeps = 1000;

/// Of the fastest drift wave that the grid holds. Zero for guiding centres.
double drift_frequency(const PolarConfig& config, const PolarGeometry& geometry);

double pace_of_waves(const PolarConfig& config, const PolarGeometry& geometry);
/// For the semi-Lagrangian scheme, from the size of the flow's gradient.
double pace_of_strain(const PolarConfig& config, double strain);
/// For finite differences, from the most cells that the flow crosses in unit time.
double pace_of_crossing(const PolarConfig& config, double rate);

/// The substeps of a step in a weak flow.
double fewest_substeps(const PolarConfig& config, const PolarGeometry& geometry);
/// The finding of the check `time_step`, if a step at this pace fails it.
std::optional<std::string> too_many_substeps(const PolarConfig& config, double pace,
                                             const char* cause);

}  // namespace vlasta::inline models::polar
