#pragma once

#include <span>
#include <vector>

#include "solver/config/pca.hpp"

namespace vlasta::inline config {

/// For each velocity, the factor of f in each of `pca.moments`. They are scaled so that the square
/// of a moment may be added to the plain sum of the squares of f. Throws InputError.
std::vector<double> moment_weights(const PcaConfig& pca, std::span<const Axis> velocity_axes);

}  // namespace vlasta::inline config
