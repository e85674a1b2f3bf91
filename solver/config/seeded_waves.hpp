#pragma once

#include <span>
#include <vector>

#include "solver/config/config.hpp"

namespace vlasta::inline config {

/// A wave of an expression, by how often it fits into two axes. `along_first` is never negative.
struct SeededWave {
  int along_first = 0;
  int along_second = 0;
  double share = 0;  ///< Of the squared amplitudes of all waves.

  /// Sharp edges and noise have many short waves, but each is weak.
  bool is_strong() const { return share >= 0.2; }
};

/// Those along the first two `axes` with over a twentieth or so of the largest amplitude, in the
/// order of their numbers. None if it is not finite on all of them.
std::vector<SeededWave> seeded_waves(const Expression& initial, const std::vector<Axis>& axes);
/// With only some of its nodes.
Axis with_nodes(Axis axis, const std::vector<int>& indices);

/// How often the shortest strong wave of any expression fits into the uniform `axes[along]`, or 0.
int most_strong_waves(const Expression& expression, std::span<const Axis> axes, std::size_t along);

/// The check `space_resolution`: `axis` needs over `points_a_wave` for each of the `waves` in
/// `what`.
void check_wave_fits(const Config& config, const std::string& what, const Axis& axis, int waves,
                     int points_a_wave = 2);

}  // namespace vlasta::inline config
