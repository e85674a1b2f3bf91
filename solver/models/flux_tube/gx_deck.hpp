#pragma once

#include "solver/config/value.hpp"

namespace vlasta::inline models::flux_tube {

/// The config that an input file of the code GX stands for. Throws InputError, naming the key, for
/// any physics that the flux tube lacks.
Value parse_gx_deck(std::string_view text, const std::string& file);

}  // namespace vlasta::inline models::flux_tube
