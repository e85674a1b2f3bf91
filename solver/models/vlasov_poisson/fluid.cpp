#include "solver/models/vlasov_poisson/fluid.hpp"

#include <algorithm>
#include <map>

#include "codelets/reduction/fluid.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

/// One array over space for each of the fluid sums.
std::vector<double> fluid_sums(Runtime& runtime, Distribution& f, const Force& force, double dt) {
  std::map<int, Buffer> parts;  // By their first space point.
  f.visit(force, dt, {[&](const StateStrip& strip) {
            const std::size_t size = std::size_t{fluid_sum_count} * strip.shape.batch;
            runtime.submit(strip.options, SumFluid{strip.shape, f.velocity_rates(strip.first_row)},
                           strip.tiles, f.velocities(), f.velocity_weights(),
                           parts.try_emplace(strip.first_column, size).first->second);
          }});
  const std::size_t points = f.tiling().fast.points();
  std::vector<double> sums(fluid_sum_count * points);
  for (auto& [first, buffer] : parts) {
    const HostView<const double> part = buffer.read();
    const std::size_t count = part.size() / fluid_sum_count;
    for (std::size_t sum = 0; sum < fluid_sum_count; ++sum)
      std::copy_n(&part[sum * count], count, &sums[sum * points + first]);
  }
  runtime.world().sum(sums);
  return sums;
}

}  // namespace

std::vector<WholeArray> Fluid::arrays(const std::string& species,
                                      std::span<const Axis> space_axes) const {
  std::vector<WholeArray> all;
  const auto add = [&](const std::string& name, const std::string& description,
                       const std::vector<double>& values) {
    all.push_back({{species + "/" + name, description, {}, coordinates_of(space_axes)}, values});
  };
  add("density", "number density", density);
  add("temperature", "temperature, the mean over the directions", temperature);
  for (std::size_t index = 0; const Axis& axis : space_axes)
    add("flow_" + axis.name, "mean velocity along " + axis.name, flows[index++]);
  return all;
}

Fluid fluid_of(Runtime& runtime, Distribution& f, std::span<const Axis> space_axes,
               const Force& force, double dt) {
  const SpeciesConfig& species = f.species();
  const std::size_t points = f.tiling().fast.points();
  const std::size_t dimensions = space_axes.size();
  const std::vector<double> sums = fluid_sums(runtime, f, force, dt);
  const std::vector<double> zeros(points);
  Fluid fluid{zeros, zeros, std::vector(dimensions, zeros)};
  const double cell = cell_volume(species.velocity_axes);
  for (std::size_t point = 0; point < points; ++point) {
    const auto mean = [&](std::size_t sum) {
      return sums[point] == 0 ? 0 : sums[sum * points + point] / sums[point];
    };
    double spread = mean(fluid_sum_count - 1);
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      spread -= mean(1 + axis) * mean(1 + axis);
      fluid.flows[axis][point] = mean(1 + axis);
    }
    fluid.density[point] = cell * sums[point];
    fluid.temperature[point] = species.mass * spread / static_cast<double>(dimensions);
  }
  return fluid;
}

}  // namespace vlasta
