#pragma once

#include <filesystem>
#include <string>

#include "solver/config/config.hpp"
#include "solver/io/diagnostics.hpp"
#include "solver/run/simulation.hpp"
#include "solver/run/summary.hpp"

namespace vlasta::inline run {

/// Such as "2 CPU workers and 1 GPU".
std::string describe_workers(const Choices& choices);

/// The lines that a run prints before its first step, and after its last.
std::string opening_report(const Config& config, const Choices& choices, int ranks,
                           const std::filesystem::path& folder, std::int64_t first_step);
std::string closing_report(const Config& config, const Summary& summary,
                           const Diagnostics& diagnostics, const std::vector<Balance>& balances,
                           const std::vector<CaseNote>& notes, const std::filesystem::path& folder);

}  // namespace vlasta::inline run
