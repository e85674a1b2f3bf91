#include <numbers>

#include "solver/models/flux_tube/gyroaverage.hpp"
#include "solver/models/flux_tube/slab.hpp"
#include "solver/models/flux_tube/tables.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// The size of the roots of 1 = Σ a / (ω − kz v), from its expansion in 1 / ω: sound and thermal
/// streaming, the drift wave, and the temperature-gradient mode.
double estimate_frequency(const RingMoments& ring, double response, double eta, double ky,
                          double kz) {
  const double drift = ky * response * (ring.gamma0 + eta * ring.heat);
  const double gradient = std::cbrt(kz * kz * (drift + ky * response * eta * ring.gamma0));
  return std::hypot(kz * std::sqrt(3 + response * ring.gamma0), drift, gradient);
}

/// A wave's frequencies solve 1 = Σ a / (ω − kz v), summed over v and μ, with
/// a = F dv dμ J0² (kz v + ky [1 + η heat]) / (τ + 1 − Γ0). So |ω| ≤ max |kz v| + Σ |a|.
double bound_frequencies(const SlabCase& config, const TubeTables& tables) {
  const TubeGrid& grid = tables.grid;
  const double kz = config.highest_kz();
  double streaming = 0;
  std::vector<double> coupling(grid.plane.waves());
  for (int mu = 0; mu < grid.mu_points; ++mu) {
    double speed = 0;
    double drive = 0;
    for (int node = 0; node < grid.v_points; ++node) {
      const double v = config.v_axis().node(node);
      const double share = tables.v_shares[node] * tables.mu_shares[0][mu];
      streaming = std::max(streaming, kz * std::abs(v));
      speed += share * std::abs(v);
      drive += share * std::abs(1 + config.eta() * (v * v / 2 + config.mu_axis().node(mu) - 1.5));
    }
    for (int wave = 0; wave < grid.plane.waves(); ++wave) {
      coupling[wave] += std::pow(tables.at(grid.j0, mu, wave), 2) *
                        tables.at(grid.response, 0, wave) *
                        (kz * speed + config.ky_of(wave) * drive);
    }
  }
  return streaming + *std::ranges::max_element(coupling);
}

}  // namespace

double SlabCase::highest_kz() const {
  const int highest = (space_axes[2].points - 1) / 2;
  return 2 * std::numbers::pi / space_axes[2].length() * highest;
}

StepLimits SlabCase::step_limits(const TubeTables& tables) const {
  const TubeGrid& grid = tables.grid;
  StepLimits limits{.oscillation = bound_frequencies(*this, tables)};
  for (int wave = 0; wave < plane.waves(); ++wave) {
    const double squared = tables.at(grid.k_squared, 0, wave);
    limits.damping = std::max(limits.damping, tables.at(grid.damping, 0, wave));
    limits.of_phi = std::max(
        limits.of_phi, estimate_frequency(ring_moments(squared), tables.at(grid.response, 0, wave),
                                          eta(), ky_of(wave), highest_kz()));
    limits.mu_errors.push_back(mu_error(mu_axis(), squared, eta()));
  }
  refuse_too_many_substeps(limits, "plasma.hyperviscosity",
                           "check the grid's extents, plasma.eta and plasma.tau");
  return limits;
}

}  // namespace vlasta::inline models::flux_tube
