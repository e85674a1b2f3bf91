#pragma once

#include <filesystem>
#include <iosfwd>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"

namespace vlasta {

/// Collective. Searches until `budget_seconds` after the process started, and writes the whole
/// config to `file`. Rank 0 reports on `out`. Throws InputError, early, if `file` cannot be
/// written or the case cannot run.
void tune_case(const World& world, const Config& config, const std::filesystem::path& file,
               double budget_seconds, std::ostream& out);

}  // namespace vlasta
