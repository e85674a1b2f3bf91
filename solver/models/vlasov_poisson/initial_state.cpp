#include "solver/models/vlasov_poisson/initial_state.hpp"

#include "solver/array/host_fill.hpp"
#include "solver/io/user_array.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

UserArray stored_state(const VlasovConfig& config, const SpeciesConfig& species) {
  return {*species.stored,
          {species.name + "/f", "", coordinates_of(species.velocity_axes),
           coordinates_of(config.space_axes), config.precision}};
}

}  // namespace

void fill_initial_state(const Distribution& f, const VlasovConfig& config,
                        const SpeciesConfig& species, int threads) {
  if (species.stored) {
    const UserArray array = stored_state(config, species);
    fill_on_host(
        f.rows(), [&](int row, std::span<double> values) { array.read_rows(row, values); }, 1);
  } else if (species.distribution) {
    const std::vector<Axis> axes = phase_axes(config, species);
    const std::int64_t columns = points_of(config.space_axes);
    const auto sample = [&](int row, std::span<double> values) {
      species.distribution->sample(axes, row * columns, values);
    };
    fill_on_host(f.rows(), sample, threads);
  } else {
    const std::vector<double> density = sampled(*species.density, config.space_axes);
    f.fill_product(density, sampled(*species.velocity, species.velocity_axes));
  }
}

void check_initial_state(const VlasovConfig& config) {
  for (const SpeciesConfig& species : config.species) {
    if (species.density) species.density->check_everywhere(config.space_axes);
    if (species.velocity) species.velocity->check_everywhere(species.velocity_axes);
    if (species.distribution) species.distribution->check_everywhere(phase_axes(config, species));
    if (species.stored) stored_state(config, species).check_values();
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
