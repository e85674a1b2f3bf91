#pragma once

#include <span>
#include <vector>

#include "solver/base/axis.hpp"

namespace vlasta::inline config {

/// Each axis as one of its nodes. Successive samples spread evenly over the grid, on no lattice.
std::vector<Axis> sample_position(std::span<const Axis> axes, int sample);

/// That position, with `line` first in place of the axis of its name.
std::vector<Axis> sample_line(std::span<const Axis> axes, const Axis& line, int sample);

}  // namespace vlasta::inline config
