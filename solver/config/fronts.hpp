#pragma once

#include <span>
#include <vector>

#include "solver/config/config.hpp"

namespace vlasta {

/// Each axis as one of its nodes. Successive samples spread evenly over the grid, on no lattice.
std::vector<Axis> sample_position(std::span<const Axis> axes, int sample);

/// That position, with `line` first in place of the axis of its name.
std::vector<Axis> sample_line(std::span<const Axis> axes, const Axis& line, int sample);

/// Whether a sample of the initial f shows it falling to almost nothing from one point in space to
/// the next.
bool starts_beside_vacuum(const Config& config, const SpeciesConfig& species);

}  // namespace vlasta
