#pragma once

#include <string>
#include <string_view>

#include "solver/config/value.hpp"

namespace vlasta::inline config {

/// Dates and times come back as text. Throws InputError, naming `file` and the line.
Value parse_toml(std::string_view text, const std::string& file);

/// A whole document, which parses back to the same bits.
std::string format_toml(const Value& root);

/// These quote and escape as TOML does, which also keeps control characters out of messages.
std::string format_value(const Value& value);
std::string format_key(std::string_view key);
std::string format_text(std::string_view text);

}  // namespace vlasta::inline config
