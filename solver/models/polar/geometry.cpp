#include <algorithm>
#include <cmath>
#include <numbers>

#include "codelets/torus/moments.hpp"
#include "solver/models/polar/geometry.hpp"

namespace vlasta::inline models::polar {

PolarGeometry::PolarGeometry(const PolarConfig& config)
    : grid{config.space_axes[0].points, config.space_axes[1].points, config.space_axes[0].min,
           config.space_axes[0].spacing()},
      curvature(config.torus ? 1 / config.torus->major_radius : 0),
      is_kinetic(config.is_kinetic()),
      takes_differences(config.advection == PolarScheme::finite_difference),
      v{"v", 1, 0, 1},
      mu{"mu", 1, 0, 1} {
  if (!is_kinetic) return;
  layers = config.space_axes[2].points;
  length = config.space_axes[2].length();
  v = config.species_grids[0].velocity_axes[0];
  if (config.has_mu()) mu = config.species_grids[0].velocity_axes[1];
}

PolarGeometry::PolarGeometry(const PolarConfig& config, int group, int groups)
    : PolarGeometry(config) {
  if (groups == 1) return;
  const Axis all = std::exchange(mu, {mu.name, mu.points / groups, mu.min, mu.max});
  first_level = group * mu.points;
  for (int level = first_level; level < first_level + mu.points; ++level) {
    mu.nodes.push_back(all.node(level));
    mu.weights.push_back(all.weight(level));
  }
}

int PolarGeometry::sum_kinds() const { return curvature > 0 ? int{torus_sums} : polar_sums; }

int PolarGeometry::profile_kinds() const {
  return curvature > 0 ? int{torus_profile_count} : profile_count;
}

PolarCuts::PolarCuts(const PolarGeometry& geometry, const RunPlan& plan)
    : z_blocks(
          plan.tilings[0].fast.merged(divide_up(plan.tilings[0].fast.blocks(), geometry.layers))),
      fuses(plan.fuse),
      workers(plan.cpu_workers + plan.gpu_workers) {
  const Partition& space = plan.tilings[0].fast;
  line_blocks = space.blocks() / count();
  thickest = static_cast<int>(z_blocks.widest() / geometry.grid.plane());
  // A task also reads two layers on each side, so on CPUs it takes several thin z blocks.
  const int columns =
      divide_up(plan.tilings[0].slow.blocks(), plan.ranks / plan.ranks_along("mu")) *
      geometry.mu.points;
  const int busy = divide_up(workers, columns);
  difference_runs = plan.gpu_workers > 0
                        ? count()
                        : std::min(round_up(divide_up(geometry.layers, 8), busy), count());
  // Narrow blocks would leave a CPU's lanes empty, and a buffer's size has 31 bits.
  const int waves = spectrum_columns(geometry.grid) / 2;
  const int sharers = line_blocks > 1 ? std::min(space.blocks(), workers) : workers;
  const int for_cpus =
      plan.gpu_workers > 0 ? 1 : std::min({sharers, waves / 4, space.points() >> 13});
  wave_blocks = std::clamp(std::max(for_cpus, space.points() >> 27), 1, waves);
}

PolarBatch PolarCuts::batch(int planes, int blocks, int calls) const {
  return {thickest, std::max(planes, 1), blocks, fuses,
          std::min(calls, workers == 1 ? 1 : 2 * divide_up(workers, blocks))};
}

std::vector<double> equilibrium(const PolarConfig& config, const PolarGeometry& geometry, int plane,
                                int level) {
  std::vector<double> values(geometry.grid.radii);
  const double speed = geometry.v.node(plane);
  for (std::size_t node = 0; geometry.is_kinetic && node < values.size(); ++node) {
    const double temperature = config.ion_temperature[node];
    values[node] = config.density[2 * node] * std::exp(-speed * speed / (2 * temperature)) /
                   std::sqrt(2 * std::numbers::pi * temperature);
    if (config.mu_is_maxwellian)
      values[node] *= std::exp(-geometry.mu.node(level) / temperature) / temperature;
  }
  return values;
}

std::vector<double> equilibrium_sum(const PolarConfig& config, const PolarGeometry& geometry,
                                    int level) {
  std::vector<double> sum(geometry.grid.radii);
  for (int plane = 0; plane < geometry.v.points; ++plane)
    std::ranges::transform(sum, equilibrium(config, geometry, plane, level), sum.begin(),
                           std::plus());
  return sum;
}

std::vector<PolarProblem::MuLevel> mu_levels(const PolarConfig& config,
                                             const PolarGeometry& geometry) {
  std::vector<PolarProblem::MuLevel> levels(geometry.mu.points);
  for (int level = 0; level < geometry.mu.points; ++level) {
    // A torus's sums over v have already lost their equilibrium.
    levels[level] = {geometry.mu.node(level), geometry.mu.weight(level) * geometry.v.spacing(),
                     config.torus ? std::vector<double>(geometry.grid.radii)
                                  : equilibrium_sum(config, geometry, level)};
  }
  return levels;
}

PolarProblem field_problem(const PolarConfig& config, const PolarGeometry& geometry) {
  const int radii = geometry.grid.radii;
  RadialOperator field{1, std::vector(2 * radii - 1, 1.0), std::vector(radii, 0.0), true,
                       config.inner_wall_floats};
  if (geometry.is_kinetic) {
    field.density = config.density;
    for (int node = 0; node < radii; ++node)
      field.shielding[node] = 1 / config.electron_temperature[node];
  }
  PolarProblem problem{geometry.grid,
                       geometry.layers,
                       geometry.length,
                       field,
                       config.zonal_response,
                       geometry.takes_differences,
                       mu_levels(config, geometry)};
  // Ions depart little from a smooth equilibrium, whose drive is best taken exactly.
  if (!geometry.is_kinetic) problem.slope_in_theta = config.interpolation;
  problem.curvature = geometry.curvature;
  if (!config.torus) return problem;
  problem.density_part = sum_of_departure;
  for (int ring = 0; ring < geometry.grid.radii; ++ring)
    problem.twists_and_speeds.push_back(config.torus->twist(ring, geometry.grid.radius(ring)));
  for (const double temperature : config.ion_temperature)
    problem.twists_and_speeds.push_back(std::sqrt(temperature));
  return problem;
}

}  // namespace vlasta::inline models::polar
