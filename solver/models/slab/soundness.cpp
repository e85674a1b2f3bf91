#include "solver/models/slab/soundness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "solver/config/limits.hpp"
#include "solver/config/mu_axis.hpp"
#include "solver/models/slab/config.hpp"
#include "solver/models/slab/gyroaverage.hpp"
#include "solver/models/slab/initial_state.hpp"
#include "solver/models/slab/wave_mean.hpp"

namespace vlasta::inline models::slab {
namespace {

/// Each bound is where the rate of a temperature-gradient mode comes to be off by about 1%.
void check_maxwellian(const SlabConfig& config) {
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

void check_initial_waves(const SlabConfig& config) {
  // Weaker waves are judged if the run makes them strong.
  constexpr double least_seed = 1e-16;
  const SlabTables tables(config);
  const Axis& mu = config.species_grids[0].velocity_axes[1];
  const std::vector<double> spectrum = initial_spectrum(config, tables);
  const double strongest = *std::ranges::max_element(spectrum);
  const double duration = config.time.dt * static_cast<double>(config.time.steps);
  WaveTraits growing{};
  WaveTraits worst{};
  double worst_error = 0;
  WaveMean error;
  error.ignore_rounding_of(strongest);
  for (int wave = 0; wave < std::ssize(spectrum); ++wave) {
    if (spectrum[wave] <= least_seed * strongest) continue;
    const WaveTraits& own = tables.traits(wave);
    const bool is_zonal = tables.grid().plane.mode_y(wave) == 0;
    const double field_energy = (is_zonal ? 1 : 2) * spectrum[wave] * tables.response(wave) *
                                std::pow(mean_j0(mu, own.k_perp * own.k_perp), 2);
    error.add(is_zonal, field_energy, own.mu_error);
    if (own.mu_error <= most_mu_error) continue;
    if (own.highest_rate * duration > 1 && own.k_perp > growing.k_perp) growing = own;
    if (field_energy * own.mu_error > worst_error) {
      worst_error = field_energy * own.mu_error;
      worst = own;
    }
  }
  if (growing.k_perp > 0) {
    refuse_unsound(
        config, "mu_resolution",
        describe_short_wave(config, growing, "are in initial.perturbation and can grow"));
  }
  if (error.larger() > most_mu_error) {
    refuse_unsound(config, "mu_resolution",
                   describe_short_wave(config, worst, "hold the initial field's energy"));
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

}  // namespace

/// Refuses a v that cannot hold the Maxwellian, and a μ that cannot hold the waves that matter.
void SlabConfig::check_soundness() const {
  check_maxwellian(*this);
  if (!checks.waives("mu_resolution")) check_initial_waves(*this);
}

std::string describe_short_wave(const SlabConfig& config, const WaveTraits& wave,
                                std::string_view role) {
  const std::optional<std::string> nodes =
      nodes_for(wave.k_perp, config.plasma.eta, slab_grid(config).mu_points);
  return fmt::format(
      "grid.mu: waves of k_perp = {:.3g} {}, and these nodes get their gyroaverage wrong by "
      "{:.0f}%{}. {} such waves away, by fewer points along x and y or by plasma.hyperviscosity",
      wave.k_perp, role, 100 * wave.mu_error, wave.mu_error < 1 ? "" : " or more",
      nodes ? fmt::format("Start with grid.mu = {}, or keep", *nodes) : "Keep");
}

}  // namespace vlasta::inline models::slab
