#include "codelets/irregular/wall_sums.hpp"
#include "solver/models/vlasov_poisson/model.hpp"

namespace vlasta::inline models::vlasov_poisson {

void VlasovPoisson::collect_on_walls(double dt) {
  CollectOnWalls codelet;
  Buffers moments;
  for (Species& species : species_) moments.push_back(&species.space.moments());
  for (std::size_t index = 0; const SpeciesConfig& species : config_.species) {
    const std::array<double, 2>& emitted = config_.walls->inflows[index++].particles;
    codelet.species.push_back({nullptr,
                               cell_volume(config_.space_axes) * cell_volume(species.velocity_axes),
                               species.charge,
                               {dt * emitted[0], dt * emitted[1]}});
  }
  runtime_.submit(context_.small_task("walls"), codelet, moments, *fields_.collected());
}

void VlasovPoisson::charge_walls_as_stored() {
  StoredWalls stored;
  read_input([&] { stored = read_stored_walls(config_); });
  if (stored.voltage && !config_.field.boltzmann) {
    fields_.solve_poisson(0);
    const int potential = static_cast<int>(config_.space_axes.size());
    const std::vector<double> phi = fields_.electrostatic().values({potential, potential + 1});
    stored.charges =
        charges_for(config_, *stored.voltage - (phi[config_.space_axes[0].points - 1] - phi[0]));
  }
  if (stored.charges) charge_walls(*stored.charges);
}

void VlasovPoisson::charge_walls(const WallCharges& charges) {
  const HostView<double> sums = fields_.collected()->overwrite();
  std::ranges::fill(sums, 0);
  std::ranges::copy(charges, sums.begin());
}

}  // namespace vlasta::inline models::vlasov_poisson
