#include "solver/models/vlasov_poisson/balances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/field_rows.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// What is on the grid, with all that has left it and less all that has come.
struct Account {
  double held = 0;
  double gone = 0;

  double total() const { return held + gone; }
};

/// The most that a unit of mass takes with it through a velocity edge.
double edge_energy(const SpeciesConfig& species) {
  double energy = 0;
  for (const Axis& axis : species.velocity_axes)
    energy += std::max(axis.min * axis.min, axis.max * axis.max) / 2;
  return energy;
}

}  // namespace

Balances::Balances(const VlasovConfig& config)
    : config_(config), stored_(first_masses + config.species.size()) {}

double Balances::mass_ever(const Measurement& now, std::size_t species) const {
  const double given = now.sources.empty() ? 0 : now.sources[species][Measurement::source_mass];
  return std::abs(stored_[first_masses + species]) + std::abs(given) +
         entered_by_walls(config_, now, species, Measurement::mass);
}

std::string Balances::describe_losses(const Measurement& now, std::size_t species) const {
  const double ever = mass_ever(now, species);
  const auto share = [&](double mass) { return ever > 0 ? mass / ever : 0; };
  std::string text = fmt::format("{:.1e} of the mass of {} through velocity edges",
                                 share(now.species[species][Measurement::outflow]),
                                 format_key(config_.species[species].name));
  if (config_.walls && config_.walls->any_absorbs()) {
    text += fmt::format(", {:.1e} to walls",
                        share(taken_by_walls(config_, now, species, Measurement::mass) +
                              entered_by_walls(config_, now, species, Measurement::mass)));
  }
  if (config_.species[species].sink)
    text +=
        fmt::format(", {:.1e} to the sink", share(now.sources[species][Measurement::sink_mass]));
  return text;
}

std::vector<Finding> Balances::judge(const Measurement& now) {
  const bool begins = std::exchange(stored_[has_begun], 1) == 0;
  std::vector<Finding> findings;
  const FieldEnergies of_fields(config_, now);
  Account energy{of_fields.total(), -now.drive_work};
  double uncounted = 0;
  double given = 0;
  for (std::size_t index = 0; index < config_.species.size(); ++index) {
    const SpeciesConfig& species = config_.species[index];
    const auto& sums = now.species[index];
    const Measurement::SourceTotals totals =
        now.sources.empty() ? Measurement::SourceTotals{} : now.sources[index];
    const double on_walls = taken_by_walls(config_, now, index, Measurement::mass);
    const double outflow = sums[Measurement::outflow];
    const Account mass{
        sums[Measurement::mass],
        outflow + on_walls + totals[Measurement::sink_mass] - totals[Measurement::source_mass]};
    energy.held += sums[Measurement::kinetic_energy];
    energy.gone += taken_by_walls(config_, now, index, Measurement::kinetic_energy) +
                   totals[Measurement::sink_energy] - totals[Measurement::source_energy];
    given += std::abs(totals[Measurement::source_energy]) +
             entered_by_walls(config_, now, index, Measurement::kinetic_energy);
    uncounted += std::abs(outflow) * edge_energy(species);

    double& first = stored_[first_masses + index];
    if (begins) first = mass.total();
    const double ever = mass_ever(now, index);
    if (outflow > ever / 2) {
      findings.push_back(
          {"outflow", fmt::format("{:.0f}% of the mass of {} has left through the edges of "
                                  "its velocity grid. Widen that grid",
                                  100 * outflow / ever, format_key(species.name))});
    }
    if (std::abs(mass.total() - first) > 0.01 * ever) {
      findings.push_back(
          {"mass_balance",
           fmt::format("the mass of {} is off by {:.2g}%, after all that has "
                       "left and come. Refine the grid",
                       format_key(species.name), 100 * (mass.total() - first) / ever)});
    }
  }
  double& first = stored_[first_energy];
  if (begins) first = energy.total();
  stored_[largest_field_energy] =
      std::max(stored_[largest_field_energy], of_fields.electric + of_fields.electrons);
  // The velocities and the field are up to half a step apart, and so are their energies.
  uncounted += 0.7 * stored_[largest_field_energy];
  const double scale =
      std::max(std::abs(first) + given + std::abs(now.drive_work), std::abs(energy.held));
  if (const double error = energy.total() - first; std::abs(error) > 0.05 * scale + uncounted) {
    findings.push_back(
        {"energy_balance",
         fmt::format("the total energy is off by {:.3g}%, after all that has left and "
                     "come. Refine the grids, or lower time.dt",
                     100 * error / scale)});
  }
  return findings;
}

/// A front that crosses an empty grid ripples by about a tenth of its height, and is sound.
std::vector<Finding> judge_fluid(const VlasovConfig& config, const SpeciesConfig& species,
                                 std::span<const double> density,
                                 std::span<const double> temperature) {
  std::vector<Finding> findings;
  const auto report = [&](const char* check, const char* quantity, double value,
                          std::size_t point) {
    findings.push_back(
        {check,
         fmt::format(
             "the {} of {} is {:.3g} at {}. Refine the grids{}", quantity, format_key(species.name),
             value, position_of(static_cast<std::int64_t>(point), config.space_axes),
             config.scheme.keeps_positive ? "" : R"(, or set scheme.limiter = "positive")")});
  };
  const auto [least, most] = std::ranges::minmax_element(density);
  if (*least < -0.15 * *most)
    report("negative_density", "density", *least, least - density.begin());

  double mass = 0;
  double pressure = 0;
  std::size_t coldest = most - density.begin();
  for (std::size_t point = 0; point < temperature.size(); ++point) {
    if (density[point] < 0.1 * *most) continue;
    mass += density[point];
    pressure += density[point] * std::abs(temperature[point]);
    if (temperature[point] < temperature[coldest]) coldest = point;
  }
  if (mass > 0 && temperature[coldest] < -0.02 * pressure / mass)
    report("negative_temperature", "temperature", temperature[coldest], coldest);
  return findings;
}

}  // namespace vlasta::inline models::vlasov_poisson
