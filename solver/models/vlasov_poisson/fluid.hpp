#pragma once

#include <span>
#include <vector>

#include "solver/models/distribution.hpp"
#include "solver/models/state_files.hpp"

namespace vlasta {

/// Density, flow and temperature, as they would be after a kick of `dt`. Collective.
std::vector<WholeArray> fluid_moments(Runtime& runtime, Distribution& f,
                                      std::span<const Axis> space_axes, const Force& force,
                                      double dt);

}  // namespace vlasta
