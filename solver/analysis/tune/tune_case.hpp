#pragma once

#include <filesystem>
#include <iosfwd>

#include "runtime/world.hpp"
#include "solver/models/case.hpp"
#include "solver/models/plugin.hpp"

namespace vlasta::inline analysis {

/// Collective. Searches until `budget_seconds` after the process started, and writes the whole
/// config to `file`. Rank 0 reports on `out`. Throws InputError, early, if `file` cannot be
/// written or the case cannot run.
void tune_case(const World& world, const Case& config, const PluginMakers& plugins,
               const std::filesystem::path& file, double budget_seconds, std::ostream& out);

}  // namespace vlasta::inline analysis
