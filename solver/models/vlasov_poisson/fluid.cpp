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

std::vector<double> higher_weights(std::span<const Axis> velocity_axes) {
  const std::size_t axes = velocity_axes.size();
  const std::vector<double> volumes = volumes_of(velocity_axes);
  const std::vector<double> nodes = coordinate_arrays(velocity_axes);
  const auto velocity = [&](std::size_t axis, std::size_t at) {
    return nodes[axis * volumes.size() + at];
  };
  std::vector<double> weights = volumes;
  const auto append = [&](std::size_t axis, const auto& factor) {
    for (std::size_t at = 0; at < volumes.size(); ++at)
      weights.push_back(volumes[at] * velocity(axis, at) * factor(at));
  };
  for (std::size_t axis = 0; axis < axes; ++axis) append(axis, [](std::size_t) { return 1; });
  for (std::size_t axis = 0; axis < axes; ++axis) {
    for (std::size_t other = axis; other < axes; ++other)
      append(axis, [&](std::size_t at) { return velocity(other, at); });
  }
  for (std::size_t axis = 0; axis < axes; ++axis) {
    append(axis, [&](std::size_t at) {
      double square = 0;
      for (std::size_t other = 0; other < axes; ++other)
        square += velocity(other, at) * velocity(other, at);
      return square;
    });
  }
  return weights;
}

HigherMoments::HigherMoments(const SpeciesConfig& species, std::span<const double> sums) {
  const std::size_t axes = species.velocity_axes.size();
  const std::size_t pairs = axes * (axes + 1) / 2;
  const std::size_t points = sums.size() / (1 + 2 * axes + pairs);
  pressures.resize(pairs);
  heat_fluxes.resize(axes);
  for (std::size_t at = 0; at < points; ++at) {
    const auto sum = [&](std::size_t array) { return species.mass * sums[array * points + at]; };
    const auto flow = [&](std::size_t axis) { return sum(0) == 0 ? 0 : sum(1 + axis) / sum(0); };
    std::array<double, max_group_axes> work{};  // Of the pressure on the flow.
    double twice_energy = 0;
    for (std::size_t axis = 0, pair = 0; axis < axes; ++axis) {
      twice_energy += sum(1 + axes + pair);
      for (std::size_t other = axis; other < axes; ++other, ++pair) {
        const double pressure =
            pressures[pair].emplace_back(sum(1 + axes + pair) - sum(1 + axis) * flow(other));
        work.at(axis) += pressure * flow(other);
        if (other != axis) work.at(other) += pressure * flow(axis);
      }
    }
    for (std::size_t axis = 0; axis < axes; ++axis)
      heat_fluxes[axis].push_back((sum(1 + axes + pairs + axis) - flow(axis) * twice_energy) / 2 -
                                  work.at(axis));
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
