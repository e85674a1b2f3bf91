#pragma once

#include "solver/config/config.hpp"

namespace vlasta {

/// Cells that jump in size next to an absorbing wall can make slow particles grow there. Throws
/// InputError if they would within the run.
void check_wall_stability(const Config& config);

}  // namespace vlasta
