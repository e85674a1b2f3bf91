#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "solver/models/vlasov_poisson/model.hpp"

// What the host looks at now and then, for which it waits.
namespace vlasta::inline models::vlasov_poisson {

bool VlasovPoisson::review_is_due() const {
  constexpr std::int64_t steps_apart = 64;
  const bool is_fed = config_.has_sources() || config_.walls;
  // Substeps bring the next one forward. A density that is fed at most doubles in between.
  const std::int64_t every = std::max<std::int64_t>(steps_apart / stepping_.count, 1);
  return stepping_.wanted == 0 || step_ % every == 0 ||
         (is_fed && step_ < every && std::has_single_bit(static_cast<std::uint64_t>(step_)));
}

void VlasovPoisson::choose_substeps() {
  std::vector<double>& densities = largest_densities_ = {};
  for (Species& species : species_) {
    densities.push_back(
        cell_volume(species.f.velocity_axes()) *
        std::ranges::max(species.space.moments().read().first(points_of(config_.space_axes))));
  }
  for (const SubstepNeed& need :
       {need_of_oscillations(config_, densities, fields_.strongest_magnetic_field()),
        collisions_need_, drives_need_}) {
    stepping_.wanted = std::max(stepping_.wanted, need.granted(config_.time));
    if (const auto finding = need.shortfall(config_.time)) fail_check("time_step", step_, *finding);
  }
}

/// As if each species had its largest density everywhere, and carried it at its mean speed.
std::optional<Force::Plasma> VlasovPoisson::plasma_scales() const {
  if (largest_densities_.empty() || !config_.drive.empty() || config_.field.boltzmann ||
      config_.walls || config_.has_sources() || has_operators())
    return {};
  Force::Plasma plasma;
  for (std::size_t index = 0; const SpeciesConfig& species : config_.species) {
    const auto& sums = measured_.species[index];
    const double charge = std::abs(species.charge * largest_densities_[index++]);
    plasma.current +=
        charge * std::sqrt(2 * sums[Measurement::kinetic_energy] / sums[Measurement::mass]);
    plasma.frequency_squared += charge * std::abs(species.charge) / species.mass;
  }
  return plasma;
}

void VlasovPoisson::inspect_fluids() {
  if (std::exchange(is_inspected_, true)) return;
  if (config_.checks.waives("negative_density") && config_.checks.waives("negative_temperature"))
    return;
  for (std::size_t index = 0; index < species_.size(); ++index) {
    const SpeciesConfig& species = config_.species[index];
    const auto& sums = measured_.species[index];
    double volume = 1;
    for (const Axis& axis : phase_axes(config_, species)) volume *= axis.length();
    // Only an f that is clearly negative somewhere is worth a pass. All ranks have these bits.
    if (!(sums[Measurement::min_f] < -1e-3 * std::sqrt(sums[Measurement::f_squared] / volume)))
      continue;
    const Fluid fluid(species, fluid_sums(static_cast<int>(index), /*at_whole_step=*/false)());
    if (!runtime_.world().is_root()) continue;
    for (const Finding& finding : judge_fluid(config_, species, fluid.density, fluid.temperature))
      fail_check(finding.check, step_, finding.text);
  }
}

std::vector<CaseNote> VlasovPoisson::closing_notes() const {
  std::vector<CaseNote> notes;
  for (std::size_t index = 0; index < species_.size(); ++index)
    notes.push_back({"lost", balances_.describe_losses(measured_, index)});
  if (stepping_.count > 1) notes.push_back({"substeps", fmt::format("{} a step", stepping_.count)});
  return notes;
}

std::vector<Balance> VlasovPoisson::balances() const {
  return {{"mass",
           {{"mass", 1},
            {"outflow", 1},
            {"wall_mass", 1},
            {"inflow_mass", -1},
            {"sink_mass", 1},
            {"source_mass", -1}}},
          {"energy",
           {{"total_energy", 1},
            {"wall_energy", 1},
            {"inflow_energy", -1},
            {"sink_energy", 1},
            {"source_energy", -1},
            {"drive_work", -1}}}};
}

}  // namespace vlasta::inline models::vlasov_poisson
