#include "solver/models/flux_tube/slab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "solver/config/limits.hpp"
#include "solver/config/mu_axis.hpp"
#include "solver/models/flux_tube/gyroaverage.hpp"
#include "solver/models/flux_tube/initial_state.hpp"
#include "solver/models/flux_tube/wave_mean.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Each bound is where the rate of a temperature-gradient mode comes to be off by about 1%.
void check_maxwellian(const TubeCase& config) {
  constexpr double most_lost = 0.05;
  const Axis& v = config.species_grids[0].velocity_axes[0];
  // With no streaming there is no resonance to resolve, only the Maxwellian's moments.
  const double widest = config.space_axes[2].points > 2 ? 1 : 1.5;
  if (v.spacing() > widest) {
    refuse_unsound(config, "velocity_resolution",
                   fmt::format("grid.v: its nodes are {:.3g} thermal speeds apart, too far for the "
                               "Maxwellian. Raise grid.v.points to {} or more, or narrow the axis",
                               v.spacing(), std::ceil(v.length() / widest)));
  }
  // The integral of v⁴ F from a speed on, over that for all v. The heat flux is such a moment.
  const auto tail = [](double speed) {
    const double maxwellian = std::exp(-speed * speed / 2) / std::sqrt(2 * std::numbers::pi);
    return std::erfc(speed / std::numbers::sqrt2) / 2 +
           maxwellian * speed * (1 + speed * speed / 3);
  };
  const double lost = tail(v.spacing() / 2 - v.min) + tail(v.max - v.spacing() / 2);
  if (lost > most_lost) {
    refuse_unsound(
        config, "velocity_edge",
        fmt::format("grid.v: from {:.3g} to {:.3g} it cuts off {:.0f}% of the "
                    "Maxwellian's fourth moment. Let it reach from -4.5 to 4.5 or further",
                    v.min, v.max, 100 * lost));
  }
}

/// The fewest nodes from `least` on that hold a wave with room to spare, as a config gives them.
std::optional<std::string> nodes_for(double k_perp, double eta, int least) {
  constexpr double wide_enough = 12;
  for (const std::optional<double> max : {std::optional<double>(), std::optional(wide_enough)}) {
    for (int points = round_up(least, 4); points <= limits::mu_points; points += 4) {
      if (mu_error(mu_axis(points, max), k_perp * k_perp, eta) > most_mu_error / 100) continue;
      return fmt::format("{{ points = {}{} }}", points, max ? fmt::format(", max = {}", *max) : "");
    }
  }
  return std::nullopt;
}

std::string describe_wave(const SlabCase& config, int wave, std::string_view role) {
  const TubeTables& tables = config.tables();
  const double k_perp = std::sqrt(tables.at(tables.grid.k_squared, 0, wave));
  const double error = tables.limits.mu_errors[wave];
  const std::optional<std::string> nodes = nodes_for(k_perp, config.eta(), tables.grid.mu_points);
  return fmt::format(
      "grid.mu: waves of k_perp = {:.3g} {}, and these nodes get their gyroaverage wrong by "
      "{:.0f}%{}. {} such waves away, by fewer points along x and y or by plasma.hyperviscosity",
      k_perp, role, 100 * error, error < 1 ? "" : " or more",
      nodes ? fmt::format("Start with grid.mu = {}, or keep", *nodes) : "Keep");
}

/// Over all kz and τ, the roots of the dispersion relation have rates of up to 0.15 times
/// |η| ky Γ0 / (τ + 1 − Γ0). None grows for η from 0 to 0.9.
double bound_growth(const SlabCase& config, int wave) {
  const TubeTables& tables = config.tables();
  const auto table = [&](const PlaneTable& it) { return tables.at(it, 0, wave); };
  const double eta = config.eta();
  if (config.highest_kz() == 0 || (eta >= 0 && eta <= 0.9)) return 0;
  return 0.16 * std::abs(eta) * config.ky_of(wave) * table(tables.grid.response) *
             ring_moments(table(tables.grid.k_squared)).gamma0 -
         table(tables.grid.damping);
}

void check_initial_waves(const SlabCase& config) {
  // Weaker waves are judged if the run makes them strong.
  constexpr double least_seed = 1e-16;
  const TubeTables& tables = config.tables();
  const auto squared = [&](int wave) { return tables.at(tables.grid.k_squared, 0, wave); };
  const std::vector<double> spectrum = initial_spectrum(config);
  const double strongest = *std::ranges::max_element(spectrum);
  const double duration = config.time.dt * static_cast<double>(config.time.steps);
  std::optional<int> growing;
  int worst = 0;
  double worst_error = 0;
  WaveMean error;
  error.ignore_rounding_of(strongest);
  for (int wave = 0; wave < std::ssize(spectrum); ++wave) {
    if (spectrum[wave] <= least_seed * strongest) continue;
    const double own_error = tables.limits.mu_errors[wave];
    const bool is_zonal = config.plane.mode_y(wave) == 0;
    const double field_energy = (is_zonal ? 1 : 2) * spectrum[wave] *
                                tables.at(tables.grid.response, 0, wave) *
                                std::pow(mean_j0(config.mu_axis(), squared(wave)), 2);
    error.add(is_zonal, field_energy, own_error);
    if (own_error <= most_mu_error) continue;
    if (bound_growth(config, wave) * duration > 1 &&
        (!growing || squared(wave) > squared(*growing)))
      growing = wave;
    if (field_energy * own_error > worst_error) {
      worst_error = field_energy * own_error;
      worst = wave;
    }
  }
  if (growing)
    refuse_unsound(config, "mu_resolution",
                   describe_wave(config, *growing, "are in initial.perturbation and can grow"));
  if (error.larger() > most_mu_error)
    refuse_unsound(config, "mu_resolution",
                   describe_wave(config, worst, "hold the initial field's energy"));
}

}  // namespace

/// Refuses a v that cannot hold the Maxwellian, and a μ that cannot hold the waves that matter.
void SlabCase::check_soundness() const {
  check_maxwellian(*this);
  if (!checks.waives("mu_resolution")) check_initial_waves(*this);
}

std::string SlabCase::describe_short_wave(int wave) const {
  return describe_wave(*this, wave, "have come to hold the field's energy");
}

}  // namespace vlasta::inline models::flux_tube
