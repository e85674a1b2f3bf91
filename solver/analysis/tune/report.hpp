#pragma once

#include <string>

#include "solver/analysis/tune/search.hpp"

namespace vlasta::inline analysis {

std::string progress_line(const Settings& settings, const Trial& trial, double now);

/// The fastest candidates, and always the chosen one and the baseline.
std::string ranked_table(const Tuning& tuning);

/// What was chosen and why, in a few lines.
std::string verdict(const Tuning& tuning);

}  // namespace vlasta::inline analysis
