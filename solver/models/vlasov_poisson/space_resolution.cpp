#include "solver/models/vlasov_poisson/space_resolution.hpp"

#include "solver/config/seeded_waves.hpp"
#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// `axes` start with those of space.
void check_waves(const VlasovConfig& config, const std::string& key, const Expression& expression,
                 std::span<const Axis> axes) {
  constexpr int most_judged_points = 1 << 14;
  for (std::size_t along = 0; along < config.space_axes.size(); ++along) {
    const Axis& axis = axes[along];
    if (!axis.is_uniform() || axis.points == 1 || axis.points > most_judged_points) continue;
    if (depends_on(expression, axis.name))
      check_wave_fits(config, key, axis, most_strong_waves(expression, axes, along));
  }
}

}  // namespace

void check_space_resolution(const VlasovConfig& config) {
  for (const Expression& component : config.drive)
    check_waves(config, "the drive", component, axes_over_run(config));
  for (const auto& [name, component] : config.field.initial)
    check_waves(config, "field.initial." + name, component, config.space_axes);
  for (const SpeciesConfig& species : config.species) {
    const std::string key = "species." + format_key(species.name);
    if (species.density) check_waves(config, key + ".density", *species.density, config.space_axes);
    if (species.distribution) {
      check_waves(config, key + ".distribution", *species.distribution,
                  phase_axes(config, species));
    }
    if (species.source)
      check_waves(config, key + ".source", species.source->rate, axes_over_run(config));
    if (species.sink) check_waves(config, key + ".sink", *species.sink, axes_over_run(config));
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
