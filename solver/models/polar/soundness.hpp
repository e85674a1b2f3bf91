#pragma once

#include "solver/config/config.hpp"

namespace vlasta {

/// Refuses a case whose grids or step cannot hold its equilibrium and its initial state.
void check_polar_start(const Config& config);

}  // namespace vlasta
