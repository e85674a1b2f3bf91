#pragma once

#include <filesystem>

#include "runtime/world.hpp"
#include "solver/models/simulation.hpp"
#include "solver/run/ending.hpp"

namespace vlasta {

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

/// Whether a summary shows that its run ended before the last step.
bool ended_early(const std::filesystem::path& summary);

}  // namespace vlasta
