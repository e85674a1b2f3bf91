#include <fmt/format.h>

#include "solver/models/case.hpp"

#include "solver/config/toml.hpp"

namespace vlasta::inline models {

/// A wave k is back at t = 2 pi / (k dv). For the longest wave that is L / dv.
CaseNote Case::recurrence_note(const std::string& species, std::span<const Axis> space,
                               std::span<const Axis> velocities) const {
  double back = std::numeric_limits<double>::infinity();
  for (std::size_t d = 0; d < space.size(); ++d)
    back = std::min(back, space[d].length() / velocities[d].spacing());
  const double end = static_cast<double>(time.steps) * time.dt;
  return {"recurrence", fmt::format("t = {:.4g} for {}, {} the end at t = {:.6g}", back,
                                    format_key(species), back > end ? "after" : "BEFORE", end)};
}

std::vector<RankAxis> Case::rank_axes() const {
  if (species_grids[0].velocity_axes.empty()) return {};
  const Axis& slowest = species_grids[0].velocity_axes.back();
  return {{slowest.name, RankAxis::slowest, slowest.points}};
}

WaveConditions Case::wave_conditions(std::size_t steps) const {
  WaveConditions conditions{std::vector<double>(steps), 1, {}};
  for (const Axis& axis : species_grids.at(0).velocity_axes)
    conditions.velocity_spacings.push_back(axis.is_uniform() ? axis.spacing() : 0);
  return conditions;
}

}  // namespace vlasta::inline models
