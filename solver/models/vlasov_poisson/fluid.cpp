#include "solver/models/vlasov_poisson/fluid.hpp"

namespace vlasta::inline models::vlasov_poisson {

Fluid::Fluid(const SpeciesConfig& species, std::span<const double> sums)
    : density(sums.size() / (species.velocity_axes.size() + 2)),
      temperature(density),
      flows(species.velocity_axes.size(), density) {
  const std::size_t points = density.size();
  const double cell = cell_volume(species.velocity_axes);
  for (std::size_t point = 0; point < points; ++point) {
    const auto mean = [&](std::size_t sum) {
      return sums[point] == 0 ? 0 : sums[sum * points + point] / sums[point];
    };
    double spread = mean(flows.size() + 1);
    for (std::size_t axis = 0; axis < flows.size(); ++axis) {
      spread -= mean(1 + axis) * mean(1 + axis);
      flows[axis][point] = mean(1 + axis);
    }
    density[point] = cell * sums[point];
    temperature[point] = species.mass * spread / static_cast<double>(flows.size());
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
