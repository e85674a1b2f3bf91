#pragma once

#include "solver/config/timed.hpp"
#include "solver/models/vlasov_poisson/config.hpp"
#include "solver/operators/poisson.hpp"
#include "solver/operators/source.hpp"
#include "solver/operators/sweep.hpp"

namespace vlasta::inline models::vlasov_poisson {

// A case in the terms of the operators.

/// A fluid, which strong collisions make, may have shocks.
SweepScheme drift_scheme(const VlasovConfig& config, std::size_t species, bool is_fluid);
SweepScheme kick_scheme(const VlasovConfig& config, const SpeciesConfig& species);
/// Throws InputError where the background is not finite.
std::optional<Poisson::Walls> field_walls(const VlasovConfig& config);
std::array<double, 2> potentials_at(const VlasovConfig& config, double time);
std::optional<Poisson::Electrons> boltzmann_electrons(const VlasovConfig& config);
SourceTerms source_terms(const VlasovConfig& config, const SpeciesConfig& species);
TimeTable::Function over_space(const VlasovConfig& config, const Expression& expression, Sign sign);

}  // namespace vlasta::inline models::vlasov_poisson
