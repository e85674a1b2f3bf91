#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codelets/fft/green.hpp"
#include "codelets/spline/swept_axis.hpp"
#include "solver/config/config.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

// The same axes, in the forms that the other layers take.

std::vector<int> extents_of(std::span<const Axis> axes);
/// Of all species.
std::int64_t points_of(const Config& config);
double cell_volume(std::span<const Axis> axes);
std::vector<SweptAxis> swept_axes(std::span<const Axis> axes);
PeriodicBox box_of(std::span<const Axis> axes);
/// How many cells a foot lies away along each axis, for a unit velocity or field.
using Scales = std::array<double, max_group_axes>;
Scales drift_scales(std::span<const Axis> space_axes, double dt);
Scales kick_scales(const SpeciesConfig& species, double dt);

/// The values of an expression at every point of a grid.
std::vector<double> sampled(const Expression& expression, std::span<const Axis> axes);
/// That of a species' f.
ArrayLayout phase_layout(const Config& config, const SpeciesConfig& species);
/// Slowest first.
std::vector<Coordinate> coordinates_of(std::span<const Axis> axes);
/// For each axis, an array of its coordinate at every point of the grid.
std::vector<double> coordinate_arrays(std::span<const Axis> axes);

}  // namespace vlasta
