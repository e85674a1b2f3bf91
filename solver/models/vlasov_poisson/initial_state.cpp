#include "solver/models/vlasov_poisson/initial_state.hpp"

#include "codelets/fill/codelets.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/host_fill.hpp"
#include "solver/output/user_array.hpp"

namespace vlasta {
namespace {

void fill_product(Runtime& runtime, Distribution& f, const std::vector<Axis>& space_axes,
                  const Expression& of_space, const Expression& of_velocity) {
  Buffer density(sampled(of_space, space_axes));
  Buffer velocity(sampled(of_velocity, f.species().velocity_axes));
  for (const StateStrip& strip : f.own_strips()) {
    if (strip.tiles.empty()) return;
    runtime.submit(strip.options, FillProduct{strip.shape, strip.first_row, strip.first_column},
                   velocity, density, strip.tiles);
  }
}

}  // namespace

void fill_initial_state(Runtime& runtime, Distribution& f, const Config& config, int threads) {
  const SpeciesConfig& species = f.species();
  if (species.stored) {
    const UserArray array(*species.stored, phase_layout(config, species));
    fill_on_host(
        f.own_strips(), [&](int row, std::span<double> values) { array.read_rows(row, values); },
        1);
  } else if (species.distribution) {
    const std::vector<Axis> axes = phase_axes(config, species);
    const std::int64_t columns = points_of(config.space_axes);
    const auto sample = [&](int row, std::span<double> values) {
      species.distribution->sample(axes, row * columns, values);
    };
    fill_on_host(f.own_strips(), sample, threads);
  } else if (species.density && species.velocity) {
    fill_product(runtime, f, config.space_axes, *species.density, *species.velocity);
  }
}

void check_stored_states(const Config& config) {
  for (const SpeciesConfig& species : config.species) {
    if (species.stored) UserArray(*species.stored, phase_layout(config, species)).check_values();
  }
}

}  // namespace vlasta
