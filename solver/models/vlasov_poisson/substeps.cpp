#include "solver/models/vlasov_poisson/substeps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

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
          std::ranges::none_of(config.species, species_varies));
}

double inflow_density(const VlasovConfig& config, std::size_t species) {
  if (!config.walls || config.walls->inflows[species].values.empty()) return 0;
  const std::vector<double>& f = config.walls->inflows[species].values;
  // As many again may come back.
  return 2 * std::inner_product(f.begin(), f.end(),
                                volumes_of(config.species[species].velocity_axes).begin(), 0.0);
}

}  // namespace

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

SubstepNeed need_of_oscillations(const VlasovConfig& config, std::span<const double> densities) {
  if (points_of(config.space_axes) == 1) return {};
  const double frequency = plasma_frequency(config, densities);
  return {frequency * config.time.dt / longest_phase(config.scheme.splitting),
          fmt::format("the plasma frequency, {:.4g}", frequency)};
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
    const double slope =
        std::numbers::sqrt2 *
        variation_along(config, config.drive[axis], config.space_axes[axis].name).slope;
    for (const SpeciesConfig& species : config.species) {
      follow(std::sqrt(slope * std::abs(species.charge) / species.mass),
             fmt::format("the drive, in which {} bounce", format_key(species.name)));
    }
  }
  for (const SpeciesConfig& species : config.species) {
    const std::string key = "species." + format_key(species.name);
    if (species.source) follow_change(species.source->rate, key + ".source");
    if (species.sink) follow_change(*species.sink, key + ".sink");
  }
  return need;
}

}  // namespace vlasta::inline models::vlasov_poisson
