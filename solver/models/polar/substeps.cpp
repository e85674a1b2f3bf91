#include "solver/models/polar/substeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

#include "codelets/difference/morinishi.hpp"

namespace vlasta::inline models::polar {
namespace {

/// In radians a substep. At second order, it puts frequencies and rates off by about 0.5%.
constexpr double accurate_phase = 0.25;
/// The same for the four Runge-Kutta stages of finite differences.
constexpr double accurate_stage_phase = 0.5;
/// The flow turns a vortex by about half of its strain.
constexpr double accurate_strain = 2 * accurate_phase;
/// The splitting is stable for sound waves up to 2, and the shortest need no more than that.
constexpr double stable_sound_phase = 1.5;
/// The flow is measured a substep before it is used.
constexpr double room_for_growth = 1.1;

/// Calls `visit(ring, across, shielding)` for each wave in theta at each radius off the walls.
/// `across` is its wavenumber, and `shielding` its charge for a unit potential.
template <class Visit>
void for_each_local_wave(const PolarConfig& config, const PolarGrid& grid, const Visit& visit) {
  for (int ring = 1; ring + 1 < grid.radii; ++ring) {
    for (int wave = 1; 2 * wave < grid.angles; ++wave) {
      const double across = wave / grid.radius(ring);
      visit(ring, across,
            config.density[2L * ring] * (1 / config.electron_temperature[ring] + across * across));
    }
  }
}

/// The most waves along z among the strong ones of the initial state, and at least one.
int seeded_along_z(const PolarConfig& config) {
  int waves = 1;
  for (const SeededWave& wave : config.seeded) {
    if (wave.share > 0.1) waves = std::max(waves, std::abs(wave.along_second));
  }
  return waves;
}

/// Of the fluid limit of the ion temperature gradient mode, for a wavenumber along z.
double gradient_frequency(const PolarConfig& config, const PolarGrid& grid, double along) {
  const auto pressure = [&](int ring) {
    return config.density[2L * ring] * config.ion_temperature[ring];
  };
  double drive = 0;
  for_each_local_wave(config, grid, [&](int ring, double across, double shielding) {
    const double slope = (pressure(ring + 1) - pressure(ring - 1)) / (2 * grid.spacing);
    drive = std::max(drive, across * std::abs(slope) / shielding);
  });
  return std::cbrt(along * along * drive);
}

double sound_speed(const PolarConfig& config) {
  double square = 0;
  for (std::size_t ring = 0; ring < config.ion_temperature.size(); ++ring)
    square = std::max(square, config.electron_temperature[ring] + 3 * config.ion_temperature[ring]);
  return std::sqrt(square);
}

/// A torus has other waves, and takes its field from the last two rather than from a predictor.
double pace_in_torus(const PolarConfig& config, const PolarGeometry& geometry, double seeded) {
  const PolarGrid& grid = geometry.grid;
  const auto safety = [&](int ring) {
    return std::abs(config.torus->safety_factor[1L * ring * config.torus->refinement]);
  };
  const double fastest = std::max(-geometry.v.min, geometry.v.max);
  // The steps along z and theta follow a wave that is nearly constant along the field.
  double pace = std::max(drift_frequency(config, geometry) / (accurate_phase / 2),
                         seeded * std::sqrt(std::ranges::max(config.ion_temperature)) / 0.6);
  for (int ring = 0; ring < grid.radii; ++ring) {
    const double geodesic = geometry.curvature * std::sqrt(3.5 * config.ion_temperature[ring] +
                                                           2 * config.electron_temperature[ring]);
    pace = std::max({pace, geodesic / (geometry.layers == 1 ? accurate_phase / 2 : accurate_phase),
                     fastest * geometry.curvature / safety(ring) / 0.5});
  }
  // A seeded wave must pass the filter along the field, where it is most nearly constant along it.
  for (const SeededWave& wave : config.seeded) {
    double slowest = INFINITY;
    for (int ring = 0; wave.is_strong() && ring < grid.radii; ++ring) {
      const double along = 2 * std::numbers::pi / geometry.length * wave.along_second +
                           wave.along_first * config.torus->twist(ring, grid.radius(ring));
      slowest = std::min(slowest, std::abs(along) * std::sqrt(config.ion_temperature[ring]));
    }
    if (wave.is_strong()) pace = std::max(pace, slowest / accurate_phase);
  }
  const double most_along_z =
      std::numbers::pi * (geometry.layers - geometry.layers % 2) / geometry.length;
  for_each_local_wave(config, grid, [&](int ring, double across, double shielding) {
    const double temperature = config.ion_temperature[ring];
    const double response =
        config.density[2L * ring] / shielding / std::pow(1 + temperature * across * across / 2, 2);
    const double slope =
        std::log(config.density[2L * ring + 2] * config.ion_temperature[ring + 1] /
                 (config.density[2L * ring - 2] * config.ion_temperature[ring - 1])) /
        (2 * grid.spacing);
    const double interchange =
        across * std::sqrt(2 * geometry.curvature * std::abs(slope) * temperature * response);
    pace = std::max(pace, interchange / accurate_phase);
    // Sound that the ions hardly damp would grow, at any wavelength that the step cannot follow.
    if (response <= 1.5 * temperature) return;
    const double along =
        most_along_z + across * grid.radius(ring) * geometry.curvature / safety(ring);
    pace = std::max(pace, along * std::sqrt(response + 3 * temperature) / 0.4);
  });
  return pace;
}

}  // namespace

double drift_frequency(const PolarConfig& config, const PolarGeometry& geometry) {
  if (!geometry.is_kinetic) return 0;
  std::vector<std::vector<double>> densities(geometry.mu.points);
  for (int index = 0; index < geometry.mu.points; ++index)
    densities[index] = equilibrium_sum(config, geometry, index);
  double fastest = 0;
  for_each_local_wave(config, geometry.grid, [&](int ring, double across, double shielding) {
    double change = 0;
    for (int index = 0; index < geometry.mu.points; ++index) {
      const double pade = 1 + geometry.mu.node(index) * across * across / 2;
      change += geometry.mu.weight(index) *
                (densities[index][ring + 1] - densities[index][ring - 1]) / (pade * pade);
    }
    const double slope = change * geometry.v.spacing() / (2 * geometry.grid.spacing);
    fastest = std::max(fastest, across * std::abs(slope) / shielding);
  });
  return fastest;
}

double pace_of_waves(const PolarConfig& config, const PolarGeometry& geometry) {
  if (!geometry.is_kinetic) return 0;
  const double lowest = 2 * std::numbers::pi / geometry.length;
  const int highest = geometry.layers / 2;
  const double seeded = lowest * std::min(seeded_along_z(config), highest);
  if (config.torus) return pace_in_torus(config, geometry, seeded);
  const double frequency =
      std::max({drift_frequency(config, geometry), seeded * sound_speed(config),
                gradient_frequency(config, geometry.grid, seeded)});
  if (geometry.takes_differences)
    return std::max(frequency / accurate_stage_phase, pace_of_crossing(config, 0));
  return std::max(frequency / accurate_phase,
                  lowest * highest * sound_speed(config) / stable_sound_phase);
}

double pace_of_strain(const PolarConfig& config, double strain) {
  // A mapped disc is for weak waves on a state that turns many times.
  return strain / (config.mapped ? accurate_strain / 4 : accurate_strain);
}

double pace_of_crossing(const PolarConfig& config, double rate) {
  const Axis& speed = config.species_grids[0].velocity_axes[0];
  const Axis& z = config.space_axes[2];
  // On one or two layers the differences cancel.
  const double streaming =
      z.points > 2 ? std::max(-speed.min, speed.node(speed.points - 1)) / z.spacing() : 0;
  return 1 / longest_difference_step(streaming + room_for_growth * rate);
}

double fewest_substeps(const PolarConfig& config, const PolarGeometry& geometry) {
  return std::max(std::ceil(config.time.dt * pace_of_waves(config, geometry)), 1.0);
}

std::optional<std::string> too_many_substeps(const PolarConfig& config, double pace,
                                             const char* cause) {
  if (config.time.dt * pace <= most_substeps) return std::nullopt;
  return fmt::format(
      "time.dt: a step of {:g} needs {:.4g} substeps to follow {}, and {:g} are allowed. Lower it "
      "towards {:.3g}{}",
      config.time.dt, std::ceil(config.time.dt * pace), cause, most_substeps, 1 / pace,
      config.advection == PolarScheme::finite_difference
          ? R"(, or use scheme.advection = "semi-lagrangian")"
          : "");
}

}  // namespace vlasta::inline models::polar
