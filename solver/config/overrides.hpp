#pragma once

#include <string>
#include <vector>

#include "solver/config/value.hpp"

namespace vlasta::inline config {

/// Applies each KEY=VALUE in turn. KEY is a dotted TOML key, whose missing tables are created.
/// VALUE is TOML, or else a bare string. Throws InputError.
void apply_overrides(Value& root, const std::vector<std::string>& overrides);

}  // namespace vlasta::inline config
