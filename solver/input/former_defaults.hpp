#pragma once

#include <string>

#include "solver/config/value.hpp"

// A stored run keeps the equations that it began with, although their default has since changed.
namespace vlasta::inline input {

/// Parses the resolved config of a stored run. A key that its version did not have gets the value
/// that does as that version did. Throws InputError.
Value parse_stored_config(const std::string& toml, const std::string& file);

/// Gives each such key that `tree` leaves out the value that it has in `stored`.
void inherit_defaults(Value& tree, const Value& stored);

}  // namespace vlasta::inline input
