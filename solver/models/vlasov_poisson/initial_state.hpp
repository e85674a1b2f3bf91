#pragma once

#include "solver/models/vlasov_poisson/config.hpp"
#include "solver/operators/distribution.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// Fills this rank's tiles from the species' file or expressions, with up to `threads` threads of
/// its own for a general one. Throws InputError, on this rank alone, where a value is not finite.
void fill_initial_state(const Distribution& f, const VlasovConfig& config,
                        const SpeciesConfig& species, int threads);

/// Throws what that would for any species, in bounded memory.
void check_initial_state(const VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
