#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include "solver/base/text.hpp"

namespace vlasta::inline analysis {

/// What Graphviz shows as `text` when it stands between the quotes of a label.
std::string dot_escaped(std::string_view text);

/// `text` with its control characters spelled out, so that a terminal shows them.
std::string printable(std::string_view text);

inline double to_nanosecond(double microseconds) { return std::round(microseconds * 1e3) / 1e3; }

std::string duration_text(double microseconds);
std::string percent_text(double share);

}  // namespace vlasta::inline analysis
