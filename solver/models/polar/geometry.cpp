#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/models/polar/geometry.hpp"

namespace vlasta {

PolarGeometry::PolarGeometry(const Config& config)
    : grid{config.space_axes[0].points, config.space_axes[1].points, config.space_axes[0].min,
           config.space_axes[0].spacing()},
      is_kinetic(config.model != ModelName::guiding_centre),
      takes_differences(config.polar->advection == PolarScheme::finite_difference),
      v{"v", 1, 0, 1},
      mu{"mu", 1, 0, 1},
      ring_species(config.species[0]) {
  if (!is_kinetic) return;
  layers = config.space_axes[2].points;
  length = config.space_axes[2].length();
  v = ring_species.velocity_axes[0];
  if (config.model == ModelName::gyrokinetic) mu = ring_species.velocity_axes[1];
  ring_species.velocity_axes = {v};
}

PolarCuts::PolarCuts(const PolarGeometry& geometry, const RunPlan& plan)
    : fuses(plan.fuse), workers(plan.cpu_workers + plan.gpu_workers) {
  const Partition& space = plan.tilings[0].fast;
  const auto plane = static_cast<int>(geometry.grid.plane());
  line_blocks = divide_up(space.blocks(), geometry.layers);
  for (int block = 0; block < space.blocks(); block += line_blocks) {
    const Range points = space.points_of({block, block + line_blocks});
    thickest = std::max(thickest,
                        slabs.emplace_back(Range{points.begin / plane, points.end / plane}).size());
  }
  // A task also reads two layers on each side, so on CPUs it takes several thin slabs.
  const int columns = divide_up(plan.tilings[0].slow.blocks(), plan.ranks) * geometry.rings();
  const int busy = divide_up(workers, columns);
  difference_runs = plan.gpu_workers > 0
                        ? count()
                        : std::min(round_up(divide_up(geometry.layers, 8), busy), count());
  // Narrow blocks would leave a CPU's lanes empty, and a buffer's size has 31 bits.
  const int waves = spectrum_columns(geometry.grid) / 2;
  const int for_cpus =
      plan.gpu_workers > 0 ? 1 : std::min({workers, waves / 4, space.points() >> 13});
  wave_blocks = std::clamp(std::max(for_cpus, space.points() >> 27), 1, waves);
}

PolarBatch PolarCuts::batch(int planes, int blocks, int calls) const {
  return {thickest, std::max(planes, 1), blocks, fuses,
          std::min(calls, workers == 1 ? 1 : 2 * divide_up(workers, blocks))};
}

std::vector<double> equilibrium(const Config& config, const PolarGeometry& geometry, int plane,
                                int ring) {
  const PolarConfig& polar = *config.polar;
  std::vector<double> values(geometry.grid.radii);
  const double speed = geometry.v.node(plane);
  for (std::size_t node = 0; geometry.is_kinetic && node < values.size(); ++node) {
    const double temperature = polar.ion_temperature[node];
    values[node] = polar.density[2 * node] * std::exp(-speed * speed / (2 * temperature)) /
                   std::sqrt(2 * std::numbers::pi * temperature);
    if (polar.mu_is_maxwellian)
      values[node] *= std::exp(-geometry.mu.node(ring) / temperature) / temperature;
  }
  return values;
}

std::vector<double> equilibrium_sum(const Config& config, const PolarGeometry& geometry, int ring) {
  std::vector<double> sum(geometry.grid.radii);
  for (int plane = 0; plane < geometry.v.points; ++plane)
    std::ranges::transform(sum, equilibrium(config, geometry, plane, ring), sum.begin(),
                           std::plus());
  return sum;
}

PolarProblem field_problem(const Config& config, const PolarGeometry& geometry) {
  const PolarConfig& polar = *config.polar;
  const int radii = geometry.grid.radii;
  RadialOperator field{1, std::vector(2 * radii - 1, 1.0), std::vector(radii, 0.0), true,
                       polar.inner_wall_floats};
  if (geometry.is_kinetic) {
    field.density = polar.density;
    for (int node = 0; node < radii; ++node)
      field.shielding[node] = 1 / polar.electron_temperature[node];
  }
  PolarProblem problem{geometry.grid,
                       geometry.layers,
                       geometry.length,
                       field,
                       polar.zonal_response,
                       geometry.takes_differences,
                       {}};
  // Ions depart little from a smooth equilibrium, whose drive is best taken exactly.
  if (!geometry.is_kinetic) problem.slope_in_theta = config.scheme.interpolation;
  for (int ring = 0; ring < geometry.rings(); ++ring) {
    problem.rings.push_back({geometry.mu.node(ring),
                             geometry.mu.weight(ring) * geometry.v.spacing(),
                             equilibrium_sum(config, geometry, ring)});
  }
  return problem;
}

}  // namespace vlasta
