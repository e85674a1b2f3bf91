#include "solver/models/slab/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"
#include "solver/models/slab/config.hpp"
#include "solver/models/slab/gyroaverage.hpp"

namespace vlasta::inline models::slab {
namespace {

using std::numbers::pi;

/// The Runge-Kutta method is stable on the half disc of radius 2.61 to the left of zero.
constexpr double stable_radius = 2.5;
/// At this frequency times the step, it gives a wave's frequency and rate to 2e-4.
constexpr double accurate_radius = 0.4;

double highest_wavenumber(const Axis& axis) {
  const int highest = (axis.points - 1) / 2;
  return 2 * pi / axis.length() * highest;
}

/// The size of the roots of 1 = Σ a / (ω − kz v), from its expansion in 1 / ω: sound and thermal
/// streaming, the drift wave, and the temperature-gradient mode.
double estimate_frequency(const RingMoments& ring, double response, double eta, double ky,
                          double kz) {
  const double drift = ky * response * (ring.gamma0 + eta * ring.heat);
  const double gradient = std::cbrt(kz * kz * (drift + ky * response * eta * ring.gamma0));
  return std::hypot(kz * std::sqrt(3 + response * ring.gamma0), drift, gradient);
}

/// Over all kz and τ, the roots of the dispersion relation have rates of up to 0.15 times
/// |η| ky Γ0 / (τ + 1 − Γ0). None grows for η from 0 to 0.9.
double bound_growth(const RingMoments& ring, double response, double eta, double ky, double kz) {
  if (kz == 0 || (eta >= 0 && eta <= 0.9)) return 0;
  return 0.16 * std::abs(eta) * ky * response * ring.gamma0;
}

}  // namespace

SlabGrid slab_grid(const SlabConfig& config) {
  const std::vector<Axis>& space = config.space_axes;
  const std::vector<Axis>& velocities = config.species_grids[0].velocity_axes;
  return {
      WavePlane::of_grid(space[0].points, space[1].points, space[0].length(), space[1].length()),
      space[2].points, velocities[0].points, velocities[1].points, config.plasma.eta};
}

bool has_bracket(const SlabConfig& config) {
  const WavePlane plane = slab_grid(config).plane;
  return config.plasma.nonlinear && plane.highest_x > 0 && plane.highest_y > 0;
}

SlabTables::SlabTables(const SlabConfig& config) : grid_(slab_grid(config)) {
  const std::vector<Axis>& velocities = config.species_grids[0].velocity_axes;
  tabulate_waves(config);
  tabulate_derivative(config.space_axes[2]);
  tabulate_nodes(velocities[0], velocities[1]);
  linear_frequency_ = bound_frequencies(config.space_axes[2]);
  if (config.time.dt <= limits::substeps * stable_step(0)) return;
  throw InputError(fmt::format(
      "{}: time.dt: a step would need more than {} substeps, since none over {:.3g} is stable. "
      "Lower it, or {}",
      config.file, limits::substeps, stable_step(0),
      fastest_damping_ > linear_frequency_
          ? "plasma.hyperviscosity"
          : "check the grid's extents, plasma.eta and plasma.tau"));
}

double SlabTables::stable_step(double flow_frequency) const {
  return stable_radius / std::hypot(linear_frequency_ + flow_frequency, fastest_damping_);
}

double SlabTables::accurate_step(double frequency) const {
  return accurate_radius / std::fmax(frequency, wave_frequency_);
}

void SlabTables::tabulate_waves(const SlabConfig& config) {
  const WavePlane& plane = grid_.plane;
  const Axis& mu = config.species_grids[0].velocity_axes[1];
  const Plasma& plasma = config.plasma;
  const double kz = highest_wavenumber(config.space_axes[2]);
  values_.resize(grid_.nodes_at());
  for (int wave = 0; wave < plane.waves(); ++wave) {
    const auto set = [&](std::int64_t table, double value) {
      std::fill_n(&values_[table + 2 * wave], 2, value);
    };
    const double ky = plane.mode_y(wave) * plane.lowest_ky;
    const double squared = std::pow(plane.mode_x(wave) * plane.lowest_kx, 2) + ky * ky;
    const RingMoments ring = ring_moments(squared);
    for (int node = 0; node < mu.points; ++node)
      set(grid_.j0_at(node), j0(std::sqrt(2 * mu.node(node) * squared)));
    set(grid_.j0_at(mu.points), 1);
    set(grid_.damping_at(), plasma.hyperviscosity * squared * squared);
    const double shielded = 1 / (plasma.tau + polarisation(squared));
    set(grid_.response_at(), shielded);
    // Nothing fixes the mean of φ over the box, which moves nothing, and so it is 0.
    if (plasma.zonal_response && plane.mode_y(wave) == 0)
      set(grid_.zonal_at(), (squared > 0 ? 1 / polarisation(squared) : 0) - shielded);

    fastest_damping_ = std::max(fastest_damping_, damping(wave));
    wave_frequency_ =
        std::max(wave_frequency_, estimate_frequency(ring, shielded, plasma.eta, ky, kz));
    waves_.push_back({std::sqrt(squared), mu_error(mu, squared, plasma.eta),
                      bound_growth(ring, shielded, plasma.eta, ky, kz) - damping(wave)});
  }
}

void SlabTables::tabulate_derivative(const Axis& z) {
  // The slope, `apart` nodes away, of the trigonometric polynomial that is 1 at one node alone.
  const auto slope = [&](int apart) {
    const double angle = pi * apart / z.points;
    return (apart % 2 == 0 ? pi : -pi) / z.length() /
           (z.points % 2 == 0 ? std::tan(angle) : std::sin(angle));
  };
  for (std::int64_t at = grid_.derivative_at(); at < grid_.nodes_at(); ++at) {
    const int apart = mode_at(static_cast<int>(at - grid_.derivative_at()) % z.points, z.points);
    if (apart != 0 && 2 * apart != z.points)
      values_[at] = apart > 0 ? slope(apart) : -slope(-apart);
  }
}

void SlabTables::tabulate_nodes(const Axis& v, const Axis& mu) {
  for (int row = 0; row < mu.points; ++row) {
    for (int column = 0; column < v.points; ++column) {
      const double energy = std::pow(v.node(column), 2) / 2 + mu.node(row);
      const double maxwellian = std::exp(-energy) / std::sqrt(2 * pi);
      values_.insert(values_.end(), {v.node(column), energy - 1.5,
                                     maxwellian * v.weight(column) * mu.weight(row), maxwellian});
    }
  }
}

/// A wave's frequencies solve 1 = Σ a / (ω − kz v), summed over v and μ, with
/// a = F dv dμ J0² (kz v + ky [1 + η heat]) / (τ + 1 − Γ0). So |ω| ≤ max |kz v| + Σ |a|.
double SlabTables::bound_frequencies(const Axis& z) const {
  const WavePlane& plane = grid_.plane;
  const double kz = highest_wavenumber(z);
  double streaming = 0;
  std::vector<double> coupling(plane.waves());
  for (int mu = 0; mu < grid_.mu_points; ++mu) {
    double speed = 0;
    double drive = 0;
    for (int v = 0; v < grid_.v_points; ++v) {
      const VelocityNode& node = grid_.node(values_.data(), v, mu);
      streaming = std::max(streaming, kz * std::abs(node.v));
      speed += node.share * std::abs(node.v);
      drive += node.share * std::abs(1 + grid_.eta * node.heat);
    }
    for (int wave = 0; wave < plane.waves(); ++wave) {
      coupling[wave] += std::pow(values_[grid_.j0_at(mu) + 2 * wave], 2) * response(wave) *
                        (kz * speed + plane.mode_y(wave) * plane.lowest_ky * drive);
    }
  }
  return streaming + *std::ranges::max_element(coupling);
}

}  // namespace vlasta::inline models::slab
