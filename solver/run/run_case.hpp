#pragma once

#include <filesystem>

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/output/run_folder.hpp"
#include "solver/run/ending.hpp"
#include "solver/run/progress.hpp"

namespace vlasta {

struct RunRequest {
  std::filesystem::path folder;  ///< Empty for a new one under runs/.
  EarlierResults earlier = EarlierResults::refuse;
  bool traced = false;
};

/// Collective. Runs a case from start-up to summary.json, and returns how it ended unless it
/// failed. InputError and SharedFailure are thrown on every rank.
Ending run_case(const World& world, const Config& asked, const RunRequest& request,
                Console console);

}  // namespace vlasta
