#include "solver/models/polar/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace vlasta::inline models::polar {
namespace {

/// As a share of the mean at the same radius.
constexpr double deepest_negative_moment = 0.01;
constexpr double most_outflow = 0.01;
/// The energy may change by all that the field has held, but within these shares of its first
/// value.
constexpr double least_energy_allowance = 1e-4;
/// Orbits cross its walls, and take energy with them that is not counted.
constexpr double least_allowance_in_torus = 0.01;
constexpr double most_energy_allowance = 0.1;
/// The walls go on doing so for as long as heat flows.
constexpr double allowance_of_heating = 0.05;

}  // namespace

std::vector<Finding> PolarWatch::judge(const PolarGeometry& geometry, const PolarHealth& now) {
  if (std::isnan(first_mass)) {
    first_mass = now.mass;
    first_energy = now.total_energy;
  }
  largest_field_energy = std::max(largest_field_energy, now.field_energy);
  const double error = std::abs(now.total_energy - now.energy_gained - first_energy);
  std::vector<Finding> findings;
  if (!geometry.is_kinetic) {
    if (error > most_energy_allowance * first_energy) {
      findings.push_back(
          {"energy_balance",
           fmt::format("the energy has changed by {:.3g}%, as the grid no longer "
                       "resolves the vortices. Give grid.r and grid.theta more points",
                       100 * error / first_energy)});
    }
    return findings;
  }
  const auto check_sign = [&](const char* check, const char* what, PolarHealth::Lowest lowest) {
    if (lowest.share >= -deepest_negative_moment) return;
    findings.push_back(
        {check, fmt::format("the ions' {} is negative, {:.2g} times its mean at r = {:g}, as the "
                            "grid no longer resolves f. Give it more points, set "
                            "scheme.interpolation = \"lagrange5\", which damps the shortest "
                            "waves, or weaken the perturbation or the gradients",
                            what, lowest.share, lowest.radius)});
  };
  check_sign("negative_density", "density", now.density);
  check_sign("negative_temperature", "pressure", now.pressure);
  // The plasma stays neutral, so the walls give back the mass that buffers take.
  if (const double lost = 1 - (now.mass - now.mass_gained) / first_mass;
      std::abs(lost) > most_outflow + std::abs(now.mass_gained) / first_mass) {
    findings.push_back(
        {"outflow",
         fmt::format(
             "the mass has changed by {:+.3g}% through the edges of grid.v{}. "
             "Widen it, or give it more points",
             -100 * lost,
             geometry.curvature > 0 ? " or the walls, which torus.buffer would shield" : "")});
  }
  const double least = geometry.curvature > 0 ? least_allowance_in_torus : least_energy_allowance;
  const double allowance = std::clamp(largest_field_energy, least * first_energy,
                                      most_energy_allowance * std::abs(first_energy));
  if (error > allowance + allowance_of_heating * std::abs(now.heating)) {
    findings.push_back(
        {"energy_balance",
         fmt::format("the total energy of {:.3g} has changed by {:.3g}, while the field held up to "
                     "{:.3g}. Give the grid more points, and grid.v a wider span if mass is lost",
                     first_energy, error, largest_field_energy)});
  }
  return findings;
}

std::vector<CaseNote> PolarWatch::describe(const PolarHealth& last) const {
  std::vector<CaseNote> notes;
  if (largest_field_energy > 0) {
    notes.push_back({"energy", fmt::format("that is {:.1e} of the largest field_energy",
                                           (last.total_energy - last.energy_gained - first_energy) /
                                               largest_field_energy)});
  }
  notes.push_back({"lost", fmt::format("{:.1e} of the mass through the edges of v",
                                       1 - (last.mass - last.mass_gained) / first_mass)});
  return notes;
}

}  // namespace vlasta::inline models::polar
