#pragma once

#include <span>
#include <vector>

#include "solver/config/config.hpp"

namespace vlasta {

/// A wave exp(i m theta + i k z) of a polar case's initial state. `in_theta` is never negative.
struct SeededWave {
  int in_theta = 0;
  int in_z = 0;
  double share = 0;  ///< Of the squared amplitudes of all waves.

  /// Sharp edges and noise have many short waves, but each is weak.
  bool is_strong() const { return share >= 0.2; }
};

/// The waves of `initial` with over a twentieth or so of the largest amplitude, in the order of
/// their numbers. It is sampled between the nodes too, so some may be too short for the grid.
std::vector<SeededWave> seeded_waves(const Config& config, const Expression& initial);

/// How often the shortest strong wave of any expression fits into the uniform `axes[along]`, or 0.
int most_strong_waves(const Expression& expression, std::span<const Axis> axes, std::size_t along);

/// The check `space_resolution`: `axis` needs over `points_a_wave` for each of the `waves` in
/// `what`.
void check_wave_fits(const Config& config, const std::string& what, const Axis& axis, int waves,
                     int points_a_wave = 2);

}  // namespace vlasta
