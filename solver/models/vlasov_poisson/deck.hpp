#pragma once

#include <string>
#include <string_view>

#include "solver/config/value.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// The config that a vlp4d deck stands for. Its values keep the deck's line numbers.
/// Throws InputError.
Value parse_deck(std::string_view text, const std::string& file);

}  // namespace vlasta::inline models::vlasov_poisson
