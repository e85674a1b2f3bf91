#pragma once

#include <string>
#include <vector>

#include "solver/config/config.hpp"
#include "solver/config/value.hpp"

// A stored run keeps the equations that it began with, although their default has since changed.
namespace vlasta {

/// Parses the resolved config of a stored run. A key that its version did not have gets the value
/// that does as that version did. Throws InputError.
Value parse_stored_config(const std::string& toml, const std::string& file);

/// Gives each such key that `tree` leaves out the value that it has in `stored`.
void inherit_defaults(Value& tree, const Value& stored);

/// `load_config`, for a case that is to continue the run of `stored`.
Config load_resumed_config(const std::string& file, const std::vector<std::string>& overrides,
                           const Value& stored);

}  // namespace vlasta
