#include <numbers>

#include "solver/config/timed.hpp"
#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// Few enough points to sample at every step. The counts are prime, so that no wave hides.
std::vector<Axis> thinned(std::vector<Axis> axes) {
  constexpr std::array most_points{1021, 31, 11};
  const int most = most_points.at(axes.size() - 1);
  for (Axis& axis : axes) {
    if (axis.points > most) axis = {axis.name, most, axis.min, axis.max, axis.boundary};
  }
  return axes;
}

/// Adds `strength(least, most)` of the expression's values at each step.
void add_forcing(const VlasovConfig& config, const Expression& expression, const auto& strength,
                 std::vector<double>& forcing) {
  const std::vector<Axis> axes = thinned(config.space_axes);
  const bool changes = depends_on_time(expression);
  std::vector<double> values(points_of(axes));
  double latest = 0;
  for (std::size_t step = 0; step < forcing.size(); ++step) {
    if (step == 0 || changes) {
      sample_at(expression, Sign::any, axes, static_cast<double>(step) * config.time.dt, values);
      const auto [least, most] = std::ranges::minmax(values);
      latest = strength(least, most);
    }
    forcing[step] += latest;
  }
}

std::vector<double> forcing_of(const VlasovConfig& config, std::size_t rows) {
  std::vector<double> forcing(rows);
  const auto largest = [](double least, double most) { return std::max(-least, most); };
  for (const Expression& component : config.drive) add_forcing(config, component, largest, forcing);
  const double wavenumber = 2 * std::numbers::pi / config.space_axes[0].length();
  for (const Expression& potential : wall_potentials(config)) {
    const auto field = [&](double least, double most) {
      return largest(least, most) / config.space_axes[0].length();
    };
    if (depends_on_time(potential)) add_forcing(config, potential, field, forcing);
  }
  for (const SpeciesConfig& species : config.species) {
    // The field of the charge that an uneven rate leaves in a unit of time.
    const auto field = [&](double least, double most) {
      return std::abs(species.charge) * (most - least) / (2 * wavenumber);
    };
    if (species.source) add_forcing(config, species.source->rate, field, forcing);
    if (species.sink) add_forcing(config, *species.sink, field, forcing);
  }
  return forcing;
}

/// Collisions and uneven nodes leave no sharp recurrence, and count as 0.
std::vector<double> widest_velocity_spacings(const VlasovConfig& config) {
  std::vector<double> widest(config.space_axes.size());
  for (const SpeciesConfig& species : config.species) {
    for (std::size_t d = 0; d < widest.size(); ++d) {
      const Axis& axis = species.velocity_axes[d];
      if (axis.is_uniform() && !species.collisions) widest[d] = std::max(widest[d], axis.spacing());
    }
  }
  return widest;
}

}  // namespace

WaveConditions VlasovConfig::wave_conditions(std::size_t steps) const {
  double largest = 0;
  for (const SpeciesConfig& own : species)
    largest = std::max(largest, std::abs(own.charge) / own.mass);
  return {forcing_of(*this, steps), largest, widest_velocity_spacings(*this), field.light_speed};
}

}  // namespace vlasta::inline models::vlasov_poisson
