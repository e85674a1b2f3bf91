#include "solver/models/vlasov_poisson/substeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// More would surprise a user who did not ask for them.
constexpr int most_automatic_substeps = 1000;

/// In radians of a plasma oscillation. Strang's frequency is then 2% off, and waves grow from
/// about 1.5 on. With the drifts outside, the field's energy is 3% off at half that. The high
/// orders are stable until pi.
double longest_phase(Splitting splitting) {
  if (splitting == Splitting::strang_xvx) return 0.35;
  if (splitting == Splitting::order6) return 3;
  return splitting == Splitting::order4 ? 2 : 0.7;
}

/// In radians of a gyration, for each of that phase. Straight drifts widen an orbit by 0.4% at 0.3.
constexpr double turn_a_phase = 0.3 / 0.7;

/// Splitting multiplies a transport coefficient by (x/2) coth(x/2), where x is the decay of the
/// moment that carries it in one substep. This makes that 3%.
constexpr double longest_decay = 0.6;

/// Then nothing is transported, and collisions are right at any step.
bool is_uniform_in_space(const VlasovConfig& config) {
  const auto varies = [&](const Expression& expression) {
    return depends_on_position(expression, config.space_axes);
  };
  const auto species_varies = [&](const SpeciesConfig& species) {
    return species.stored ||
           varies(
               species.density.value_or(species.distribution.value_or(Expression{"0", {}, {}}))) ||
           (species.source && varies(species.source->rate)) ||
           (species.sink && varies(*species.sink)) ||
           (species.collisions && varies(species.collisions->frequency));
  };
  return points_of(config.space_axes) == 1 ||
         (!config.walls && std::ranges::none_of(config.drive, varies) &&
          std::ranges::none_of(std::views::values(config.field.initial), varies) &&
          std::ranges::none_of(config.species, species_varies));
}

double inflow_density(const VlasovConfig& config, std::size_t species) {
  if (!config.walls || config.walls->inflows[species].values.empty()) return 0;
  const std::vector<double>& f = config.walls->inflows[species].values;
  // As many again may come back.
  return 2 * std::inner_product(f.begin(), f.end(),
                                volumes_of(config.species[species].velocity_axes).begin(), 0.0);
}

/// Boltzmann electrons slow all waves that are longer than their Debye length.
double unscreened_share(const VlasovConfig& config, std::span<const double> densities) {
  if (!config.field.boltzmann) return 1;
  double shortest = 0;
  for (const Axis& axis : config.space_axes) {
    double finest = axis.spacing();
    for (int node = 1; node < axis.points; ++node)
      finest = std::min(finest, axis.node(node) - axis.node(node - 1));
    shortest += std::pow(std::numbers::pi / finest, 2);
  }
  // Next to a wall they may be missing.
  const double charge = config.walls ? 0 : std::max(charge_of(config, densities), 0.0);
  return std::sqrt(shortest / (shortest + charge / config.field.boltzmann->temperature));
}

}  // namespace

double charge_of(const VlasovConfig& config, std::span<const double> densities) {
  double charge = 0;
  for (std::size_t index = 0; index < densities.size(); ++index)
    charge += config.species[index].charge * densities[index];
  return charge;
}

int SubstepNeed::granted(const TimeConfig& time) const {
  if (time.substeps) return *time.substeps;
  return count <= most_automatic_substeps ? std::max(static_cast<int>(std::ceil(count)), 1) : 1;
}

std::optional<std::string> SubstepNeed::shortfall(const TimeConfig& time) const {
  constexpr double tolerated = 1.5;
  if (count <= tolerated * granted(time)) return std::nullopt;
  return fmt::format(
      "time.dt = {:g} needs {:.4g} substeps for {}, and {}. Lower time.dt to {:.3g}, or raise "
      "time.substeps",
      time.dt, std::ceil(count), cause,
      time.substeps ? fmt::format("time.substeps is {}", *time.substeps)
                    : fmt::format(R"("auto" takes at most {})", most_automatic_substeps),
      time.dt * time.substeps.value_or(most_automatic_substeps) / std::ceil(count));
}

double plasma_frequency(const VlasovConfig& config, std::span<const double> densities) {
  double squared = 0;
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    const SpeciesConfig& species = config.species[index];
    squared += species.charge * species.charge / species.mass *
               std::max({densities[index], inflow_density(config, index), 0.0});
  }
  return std::sqrt(squared);
}

SubstepNeed need_of_oscillations(const VlasovConfig& config, std::span<const double> densities,
                                 double magnetic_field) {
  const bool has_waves = points_of(config.space_axes) > 1 || config.is_electromagnetic;
  const double frequency =
      has_waves ? plasma_frequency(config, densities) * unscreened_share(config, densities) : 0;
  double gyration = 0;
  for (const SpeciesConfig& species : config.species)
    gyration = std::max(gyration, magnetic_field * std::abs(species.charge) / species.mass);
  const double phase = longest_phase(config.scheme.splitting);
  const double turn = turn_a_phase * std::max(phase, longest_phase(Splitting::strang));
  std::string cause = fmt::format("the plasma frequency, {:.4g}", frequency);
  if (gyration > 0) cause += fmt::format(", and the gyrofrequency, {:.4g}", gyration);
  return {std::hypot(frequency * config.time.dt / phase, gyration * config.time.dt / turn), cause};
}

SubstepNeed need_of_collisions(const VlasovConfig& config) {
  SubstepNeed need;
  if (is_uniform_in_space(config)) return need;
  for (const SpeciesConfig& species : config.species) {
    if (!species.collisions) continue;
    const double frequency = largest_over_run(config, species.collisions->frequency, Sign::any);
    // Heat is carried by the third moment.
    const double decay = species.collisions->kind == CollisionOperator::dougherty ? 3 : 1;
    const double count = decay * frequency * config.time.dt / longest_decay;
    if (count <= need.count) continue;
    need = {count, fmt::format("species.{}.collisions at the frequency {:g}, or else the step sets "
                               "the viscosity and the heat conduction",
                               format_key(species.name), frequency)};
  }
  return need;
}

SubstepNeed need_of_drives(const VlasovConfig& config) {
  // The response to a drive is as accurate with the drifts outside.
  const double phase =
      std::max(longest_phase(config.scheme.splitting), longest_phase(Splitting::strang));
  SubstepNeed need;
  const auto follow = [&](double frequency, const std::string& what) {
    const double count = frequency * config.time.dt / phase;
    if (count > need.count)
      need = {count, fmt::format("{} at the frequency {:.3g}", what, frequency)};
  };
  const auto follow_change = [&](const Expression& expression, const std::string& key) {
    const Variation change = variation_along(config, expression, "t");
    if (change.spread > 0) follow(change.slope / change.spread, key + ", which changes");
  };
  for (std::size_t axis = 0; axis < config.drive.size(); ++axis) {
    follow_change(config.drive[axis], "the drive");
    if (axis >= config.space_axes.size()) continue;
    const double slope =
        std::numbers::sqrt2 *
        variation_along(config, config.drive[axis], config.space_axes[axis].name).slope;
    for (const SpeciesConfig& species : config.species) {
      follow(std::sqrt(slope * std::abs(species.charge) / species.mass),
             fmt::format("the drive, in which {} bounce", format_key(species.name)));
    }
  }
  for (const Expression& potential : wall_potentials(config))
    follow_change(potential, "a wall's potential");
  for (const SpeciesConfig& species : config.species) {
    const std::string key = "species." + format_key(species.name);
    if (species.source) follow_change(species.source->rate, key + ".source");
    if (species.sink) follow_change(*species.sink, key + ".sink");
  }
  return need;
}

}  // namespace vlasta::inline models::vlasov_poisson
