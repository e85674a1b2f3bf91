#include "solver/config/config.hpp"

namespace vlasta::inline config {

std::vector<Axis> phase_axes(const Config& config, const SpeciesGrid& species) {
  std::vector<Axis> axes = config.space_axes;
  axes.insert(axes.end(), species.velocity_axes.begin(), species.velocity_axes.end());
  return axes;
}

std::int64_t points_of(const Config& config) {
  std::int64_t velocities = 0;
  for (const SpeciesGrid& species : config.species_grids)
    velocities += points_of(species.velocity_axes);
  return velocities * points_of(config.space_axes);
}

}  // namespace vlasta::inline config
