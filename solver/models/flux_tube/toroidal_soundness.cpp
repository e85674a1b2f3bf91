#include <fmt/format.h>

#include "solver/config/limits.hpp"
#include "solver/models/flux_tube/gyroaverage.hpp"
#include "solver/models/flux_tube/toroidal.hpp"
#include "solver/models/flux_tube/velocity_basis.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

void check_neutrality(const TubeCase& config) {
  if (config.plasma.tau > 0) return;
  const auto check = [&](std::string_view what,
                         const std::function<double(const Species&)>& factor) {
    double sum = 0;
    double size = 0;
    for (const Species& it : config.plasma.species) {
      sum += it.charge * it.density * factor(it);
      size += std::abs(it.charge * it.density * factor(it));
    }
    if (std::abs(sum) <= 1e-3 * size) return;
    refuse_unsound(config, "neutrality",
                   fmt::format("species: they are not neutral: the sum of {} is {:.4g}, and must "
                               "be 0. Mend that, or set plasma.adiabatic",
                               what, sum));
  };
  check("charge * density", [](const Species&) { return 1; });
  check("charge * density * density_gradient",
        [](const Species& it) { return it.density_gradient; });
}

/// About the relative error that `mu` leaves in the response of the waves that the gradients drive:
/// those with kx = 0, on the outboard side. A species counts as much as it responds.
double driven_wave_error(const TubeCase& config, const Axis& mu, double ky) {
  const LinePoint& point = config.line[config.line.size() / 2];
  Axis energies = mu;
  for (double& node : energies.nodes) node *= point.field;
  for (double& weight : energies.weights) weight *= point.field;
  double error = 0;
  double response = 0;
  for (const Species& it : config.plasma.species) {
    const double b = it.larmor_squared(point.field) * point.k_squared(config.central_kx, ky);
    const double own = it.shielding() * ring_moments(b).gamma0;
    error +=
        own * mu_error(energies, b,
                       it.temperature_gradient / std::max(std::abs(it.density_gradient), 1e-9));
    response += own;
  }
  return error / response;
}

/// The same in the Maxwellian's density and energy, where the field is weakest or strongest.
double maxwellian_error(const TubeCase& config, const Axis& mu) {
  double error = 0;
  for (const LinePoint& point : config.line) {
    const std::vector<double> shares = maxwellian_shares(mu, point.field);
    const double energy =
        point.field * std::inner_product(shares.begin(), shares.end(), mu.nodes.begin(), 0.0);
    error = std::max(
        {error, std::abs(std::reduce(shares.begin(), shares.end()) - 1), std::abs(energy - 1)});
  }
  return error;
}

void check_mu(const TubeCase& config) {
  const auto check = [&](const std::string& what, double most,
                         const std::function<double(const Axis&)>& error_of) {
    const double error = error_of(config.mu_axis());
    if (error <= most) return;
    int enough = config.mu_axis().points + 1;
    while (enough <= limits::mu_points &&
           error_of(laguerre_axis(enough, config.weakest_field())) > most / 3)
      ++enough;
    refuse_unsound(
        config, "mu_resolution",
        fmt::format("grid.mu: {} Laguerre moments are too few for {} wrong by {:.0f}%{}. {}",
                    config.mu_axis().points, what, 100 * error, error < 1 ? "" : " or more",
                    enough <= limits::mu_points ? fmt::format("Take {} or more", enough)
                                                : "No number that is allowed will do"));
  };
  check("this range of the field: they get the Maxwellian", most_mu_error,
        [&](const Axis& mu) { return maxwellian_error(config, mu); });
  // The shortest waves of turbulence do little but get dissipated.
  check(fmt::format("the shortest wave, ky = {:.3g}: they get its gyroaverage", config.ky.back()),
        (config.plasma.nonlinear ? 10 : 1) * most_mu_error, [&](const Axis& mu) {
          double error = 0;
          for (const double ky : config.ky)
            error = std::max(error, driven_wave_error(config, mu, ky));
          return error;
        });
}

}  // namespace

void ToroidalCase::check_soundness() const {
  check_neutrality(*this);
  if (std::abs(twist) > plane.highest_x) {
    refuse_unsound(*this, "links",
                   fmt::format("grid.kx: this box cannot link: the shear shifts the lowest ky by "
                               "{0} steps of kx along the line, and the grid has only {1} to each "
                               "side. Take {2} points or more, or fewer links",
                               std::abs(twist), plane.highest_x, 2 * std::abs(twist) + 1));
  }
  check_mu(*this);
}

std::vector<CaseNote> ToroidalCase::check() const {
  std::vector<CaseNote> notes = TubeCase::check();
  if (plane.highest_x > 0 && plane.highest_y > 0) {
    notes.push_back(
        {"box", fmt::format("{:.4g} by {:.4g}, {}", space_axes[0].length(), space_axes[1].length(),
                            is_periodic ? "periodic along theta"
                                        : fmt::format("with links = {}", std::abs(twist)))});
  }
  return notes;
}

}  // namespace vlasta::inline models::flux_tube
