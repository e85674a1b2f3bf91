#pragma once

#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// Cells that jump in size next to an absorbing wall can make slow particles grow there. Throws
/// InputError if they would within the run.
void check_wall_stability(const VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
