#pragma once

#include <string>
#include <string_view>
#include "solver/base/text.hpp"

namespace vlasta::inline analysis {

/// A JSON string, quotes included, that is also safe inside an HTML script element.
std::string json_string(std::string_view text);

/// What Graphviz shows as `text` when it stands between the quotes of a label.
std::string dot_escaped(std::string_view text);

/// `text` with its control characters spelled out, so that a terminal shows them.
std::string printable(std::string_view text);

std::string duration_text(double microseconds);
std::string percent_text(double share);

}  // namespace vlasta::inline analysis
