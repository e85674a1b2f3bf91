#pragma once

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// A wave that is too short for the grid would pass for a longer one. Throws InputError if an
/// initial f, a drive, a source or a sink has a strong one.
void check_space_resolution(const VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
