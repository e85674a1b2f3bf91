#pragma once

#include "solver/config/setting.hpp"

namespace vlasta::inline models::flux_tube {

/// Refuses a key that GX does not have, and one that switches on physics that the flux tube lacks.
void check_gx_keys(const Setting& deck);

}  // namespace vlasta::inline models::flux_tube
