#pragma once

#include "solver/models/vlasov_poisson/config.hpp"
#include "solver/models/vlasov_poisson/velocity_profile.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// Refuses an initial f that is faster than light, or that a magnetic field would turn off its
/// grid.
void check_speeds(const VlasovConfig& config, const SpeciesConfig& species,
                  std::span<const VelocityProfile> profiles);
/// Refuses a periodic box that Boltzmann electrons cannot make neutral.
void check_neutrality(const VlasovConfig& config, std::span<const double> densities);

}  // namespace vlasta::inline models::vlasov_poisson
