
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <tuple>

#include "solver/config/timed.hpp"
#include "solver/models/polar/substeps.hpp"

namespace vlasta::inline models::polar {
namespace {

constexpr double most_moment_error = 0.01;
/// In thermal speeds.
constexpr double widest_velocity_cell = 1.2;
/// These two are shares of the Maxwellian's peak at the same radius.
constexpr double deepest_negative_f = 1e-3;
constexpr double most_f_at_edge = 0.01;
/// The residual of a zonal flow is 8% low in a run of 1.3 recurrence times, and 16% low in one
/// of 2.
constexpr double most_recurrences = 1.1;
/// The filters of a torus weaken shorter waves.
constexpr int points_a_wave_in_torus = 4;

void check_seeded_waves(const PolarConfig& config, const PolarGeometry& geometry) {
  // A wave of guiding centres is carried round, and needs more than to be told from its aliases.
  const int when_moved = config.torus ? points_a_wave_in_torus : (geometry.is_kinetic ? 2 : 5);
  const int a_wave = config.time.steps == 0 ? 2 : when_moved;
  for (const SeededWave& wave : config.seeded) {
    if (!wave.is_strong()) continue;
    check_wave_fits(config, "the initial state", config.space_axes[1], wave.along_first, a_wave);
    if (geometry.layers > 1)
      check_wave_fits(config, "the initial state", config.space_axes[2],
                      std::abs(wave.along_second), a_wave);
  }
}

void check_velocity_axis(const PolarConfig& config, const PolarGeometry& geometry) {
  const std::vector<double>& temperatures = config.ion_temperature;
  const auto [coldest, hottest] = std::ranges::minmax_element(temperatures);
  const auto radius = [&](auto at) { return geometry.grid.radius(at - temperatures.begin()); };
  const Axis& v = geometry.v;
  const auto energy_beyond = [&](double edge) {
    const double x = edge / std::sqrt(2 * *hottest);
    return std::erfc(x) / 2 + x * std::exp(-x * x) * std::numbers::inv_sqrtpi;
  };
  const double lost =
      energy_beyond(v.spacing() / 2 - v.min) + energy_beyond(v.max - v.spacing() / 2);
  if (lost > most_moment_error) {
    refuse_unsound(config, "velocity_edge",
                   fmt::format("grid.v: its edges cut off {:.2g}% of the ions' energy at r = {:g}, "
                               "where their temperature is {:.3g}. Let it span -{:.3g} to {:.3g}",
                               100 * lost, radius(hottest), *hottest, 6 * std::sqrt(*hottest),
                               6 * std::sqrt(*hottest)));
  }
  const double thermal = std::sqrt(*coldest);
  if (v.spacing() > widest_velocity_cell * thermal) {
    refuse_unsound(
        config, "velocity_resolution",
        fmt::format("grid.v: its spacing of {:.3g} cannot hold the ions at r = {:g}, "
                    "whose thermal speed is {:.3g}. Give it about {:.0f} points",
                    v.spacing(), radius(coldest), thermal, std::ceil(2 * v.length() / thermal)));
  }
}

void check_moment_axis(const PolarConfig& config, const PolarGeometry& geometry) {
  const std::vector<double>& temperatures = config.ion_temperature;
  double worst = 0;
  int worst_ring = 0;
  // In a torus, outboard and inboard.
  for (int index_of_side = 0; index_of_side < 2 * geometry.grid.radii; ++index_of_side) {
    const int ring = index_of_side / 2;
    const double scale =
        temperatures[ring] *
        (1 + (index_of_side % 2 == 0 ? 1 : -1) * geometry.curvature * geometry.grid.radius(ring));
    double density = 0;
    double energy = 0;
    for (int index = 0; index < geometry.mu.points; ++index) {
      const double x = geometry.mu.node(index) / scale;
      const double share = geometry.mu.weight(index) * std::exp(-x) / scale;
      density += share;
      energy += share * (0.5 + x) / 1.5;
    }
    const double error = std::max(std::abs(density - 1), std::abs(energy - 1));
    if (error > worst) std::tie(worst, worst_ring) = std::pair(error, ring);
  }
  // The quasineutrality of a torus heeds only the departure from its equilibrium.
  if (worst <= (config.torus ? 3 : 1) * most_moment_error) return;
  refuse_unsound(
      config, "mu_resolution",
      fmt::format("grid.mu: its nodes get the ions' density or energy wrong by {:.2g}% at r = "
                  "{:g}, where their temperature is {:.3g}. Give it more points, and a max of "
                  "about {:.3g}",
                  100 * worst, geometry.grid.radius(worst_ring), temperatures[worst_ring],
                  10 * std::ranges::max(temperatures)));
}

/// For a run that is long enough for the magnetic drifts to shape its waves.
void check_torus_resolution(const PolarConfig& config, const PolarGeometry& geometry) {
  const double transits = config.time.dt * static_cast<double>(config.time.steps) *
                          geometry.curvature * std::sqrt(std::ranges::max(config.ion_temperature));
  if (geometry.layers == 1 || transits < 10) return;
  if (geometry.mu.points < 12) {
    refuse_unsound(config, "mu_resolution",
                   fmt::format("grid.mu: {} points cannot resolve the resonance with the magnetic "
                               "drift, and put growth rates off "
                               "by over 10%. Give it 16 or more, or leave it out",
                               geometry.mu.points));
  }
  const double safety = config.torus->middle_safety_factor();
  for (const SeededWave& wave : config.seeded) {
    if (!wave.is_strong()) continue;
    const double turns =
        2 * std::numbers::pi / (geometry.length * geometry.curvature) * wave.along_second;
    check_wave_fits(config, "the wave that follows the field at mid radius", config.space_axes[1],
                    static_cast<int>(std::min(std::abs(turns * safety), 1e6)),
                    points_a_wave_in_torus);
  }
}

/// With one node for each of theta, z, v and mu that the perturbation does not name.
std::vector<Axis> axes_of_perturbation(const PolarConfig& config, const PolarGeometry& geometry) {
  std::vector<Axis> axes = config.space_axes;
  axes.insert(axes.end(), {geometry.v, geometry.mu});
  for (Axis& axis : std::span(axes).subspan(1)) {
    if (depends_on(config.initial, axis.name)) continue;
    axis.nodes = {axis.node(axis.name == "v" ? axis.nearest_node(0) : 0)};
    axis.points = 1;
  }
  // The drift-kinetic model leaves the name to constants.
  if (!config.has_mu()) axes.pop_back();
  return axes;
}

bool is_perturbed(const PolarConfig& config, const PolarGeometry& geometry) {
  const std::vector<Axis> axes = axes_of_perturbation(config, geometry);
  std::vector<double> ray(geometry.grid.radii);
  for (std::int64_t first = 0; first < points_of(axes); first += std::ssize(ray)) {
    config.initial.sample(axes, first, ray);
    if (std::ranges::any_of(ray, [](double value) { return value != 0; })) return true;
  }
  return false;
}

/// With one point in z and no heating nothing grows, so what the grid in v brings back would be
/// taken for the response itself.
void check_torus_recurrence(const PolarConfig& config, const PolarGeometry& geometry) {
  if (geometry.layers > 1 || config.torus->heats()) return;
  const double back = config.torus->line_length() / geometry.v.spacing();
  const double end = config.time.dt * static_cast<double>(config.time.steps);
  if (end <= most_recurrences * back || !is_perturbed(config, geometry)) return;
  refuse_unsound(config, "velocity_resolution",
                 fmt::format("grid.v: its spacing brings damped oscillations back at t = {:.4g}, "
                             "before the end at {:.4g}. Give it {:.0f} points, or end sooner",
                             back, end, std::ceil(geometry.v.points * end / back)));
}

void check_perturbation(const PolarConfig& config, const PolarGeometry& geometry) {
  const std::vector<Axis> axes = axes_of_perturbation(config, geometry);
  const Axis& v = axes[3];
  const std::int64_t radii = geometry.grid.radii;
  const std::int64_t plane = radii * axes[1].points;
  struct Extreme {
    double size = 0;
    std::int64_t point = 0;
  } negative, at_edge;
  std::vector<double> values(plane);
  std::vector<double> maxwellian(radii);
  for (std::int64_t first = 0; first < points_of(axes); first += plane) {
    const auto index = static_cast<int>(first / plane / axes[2].points);
    const int speed = index % v.points;
    const double energy = v.node(speed) * v.node(speed) / 2 +
                          (config.mu_is_maxwellian ? axes[4].node(index / v.points) : 0);
    std::ranges::transform(config.ion_temperature, maxwellian.begin(),
                           [&](double temperature) { return std::exp(-energy / temperature); });
    const bool is_edge = v.points > 1 && (speed == 0 || speed + 1 == v.points);
    config.initial.sample(axes, first, values);
    for (std::int64_t node = 0; node < plane; ++node) {
      const double f0 = maxwellian[node % radii];
      if (-f0 * (1 + values[node]) > negative.size)
        negative = {-f0 * (1 + values[node]), first + node};
      if (is_edge && f0 * values[node] > at_edge.size) at_edge = {f0 * values[node], first + node};
    }
  }
  if (negative.size > deepest_negative_f) {
    refuse_unsound(config, "negative_start",
                   fmt::format("initial.perturbation: it makes f negative, by {:.2g} of the "
                               "Maxwellian's peak at {}. As f = f0 (1 + this), keep it above -1",
                               negative.size, position_of(negative.point, axes)));
  }
  if (at_edge.size > most_f_at_edge) {
    refuse_unsound(config, "velocity_edge",
                   fmt::format("grid.v: its edge cuts off the perturbation, which is still {:.2g} "
                               "of the Maxwellian's peak at {}. Widen it",
                               at_edge.size, position_of(at_edge.point, axes)));
  }
}

}  // namespace

void PolarConfig::check_soundness() const {
  const PolarGeometry geometry(*this);
  check_seeded_waves(*this, geometry);
  if (!geometry.is_kinetic) return;
  check_velocity_axis(*this, geometry);
  if (mu_is_maxwellian) check_moment_axis(*this, geometry);
  if (torus) check_torus_resolution(*this, geometry);
  if (torus) check_torus_recurrence(*this, geometry);
  check_perturbation(*this, geometry);
  if (const auto finding = too_many_substeps(*this, pace_of_waves(*this, geometry), "the waves"))
    refuse_unsound(*this, "time_step", *finding);
}

}  // namespace vlasta::inline models::polar
