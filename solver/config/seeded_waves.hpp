#pragma once

#include <vector>

#include "solver/config/config.hpp"

namespace vlasta {

/// A wave exp(i m theta + i k z) of a polar case's initial state. `in_theta` is never negative.
struct SeededWave {
  int in_theta = 0;
  int in_z = 0;
  double share = 0;  ///< Of the squared amplitudes of all waves.
};

/// The waves of `initial` with over a twentieth or so of the largest amplitude, in the order of
/// their numbers. It is sampled between the nodes too, so some may be too short for the grid.
std::vector<SeededWave> seeded_waves(const Config& config, const Expression& initial);

}  // namespace vlasta
