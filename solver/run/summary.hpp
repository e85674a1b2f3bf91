#pragma once

#include <filesystem>
#include <optional>

#include "runtime/world.hpp"
#include "solver/run/ending.hpp"
#include "solver/run/simulation.hpp"

namespace vlasta::inline run {

/// What summary.json holds.
struct Summary {
  Outcome outcome;
  Choices choices;
  Activity activity;  ///< Of all ranks together.
  int ranks = 1;
  double startup_seconds = 0;
};

/// Collective.
Activity sum_over_ranks(const World& world, const Activity& own);

void write_summary(const std::filesystem::path& path, const Summary& summary);

/// Empty if there is no summary, or if its run ended before the last step.
std::optional<std::int64_t> step_finished_at(const std::filesystem::path& summary);

}  // namespace vlasta::inline run
