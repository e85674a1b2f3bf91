#pragma once

#include <vector>

#include "solver/analysis/tune/bench.hpp"
#include "solver/analysis/tune/samples.hpp"

namespace vlasta::inline analysis {

/// The settings worth trying next to `from`, along one knob or a few that belong together. They
/// may repeat, and some may be unable to run.
using Move = std::vector<Settings> (*)(const Candidate& from, const Capacity& capacity);

/// Those that tend to gain most come first, for the sake of short budgets.
const std::vector<Move>& moves();

}  // namespace vlasta::inline analysis
