#include "solver/models/slab/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/config/limits.hpp"
#include "solver/config/slab.hpp"
#include "solver/input_error.hpp"

namespace vlasta {
namespace {

using std::numbers::pi;

/// The Runge-Kutta method is stable on the half disc of radius 2.61 to the left of zero.
constexpr double stable_radius = 2.5;

/// I0(b) exp(-b), whose first factor would overflow.
double gamma0(double b) {
  if (b < 100) return std::cyl_bessel_i(0.0, b) * std::exp(-b);
  double sum = 1;
  double term = 1;
  for (int order = 1; order <= 12; ++order)
    sum += term *= std::pow(2 * order - 1, 2) / (8 * order * b);
  return sum / std::sqrt(2 * pi * b);
}

}  // namespace

SlabGrid slab_grid(const Config& config) {
  const std::vector<Axis>& space = config.space_axes;
  const std::vector<Axis>& velocities = config.species.front().velocity_axes;
  return {
      WavePlane::of_grid(space[0].points, space[1].points, space[0].length(), space[1].length()),
      space[2].points, velocities[0].points, velocities[1].points, config.slab->eta};
}

bool has_bracket(const Config& config) {
  const WavePlane plane = slab_grid(config).plane;
  return config.slab->nonlinear && plane.highest_x > 0 && plane.highest_y > 0;
}

SlabTables::SlabTables(const Config& config) : grid_(slab_grid(config)) {
  const std::vector<Axis>& velocities = config.species.front().velocity_axes;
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

void SlabTables::tabulate_waves(const Config& config) {
  const WavePlane& plane = grid_.plane;
  const Axis& mu = config.species.front().velocity_axes[1];
  values_.resize(grid_.nodes_at());
  for (int wave = 0; wave < plane.waves(); ++wave) {
    const auto set = [&](std::int64_t table, double value) {
      std::fill_n(&values_[table + 2 * wave], 2, value);
    };
    const double squared = std::pow(plane.mode_x(wave) * plane.lowest_kx, 2) +
                           std::pow(plane.mode_y(wave) * plane.lowest_ky, 2);
    for (int node = 0; node < mu.points; ++node)
      set(grid_.j0_at(node), j0(std::sqrt(2 * mu.node(node) * squared)));
    set(grid_.j0_at(mu.points), 1);
    set(grid_.damping_at(), config.slab->hyperviscosity * squared * squared);
    set(grid_.response_at(), 1 / (config.slab->tau + (1 - gamma0(squared))));
    fastest_damping_ = std::max(fastest_damping_, damping(wave));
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
  const int highest_z = (z.points - 1) / 2;
  const double kz = 2 * pi / z.length() * highest_z;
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

}  // namespace vlasta
