#pragma once

#include <filesystem>

#include "runtime/world.hpp"
#include "solver/analysis/pca/pca.hpp"
#include "solver/io/run_folder.hpp"
#include "solver/models/case.hpp"
#include "solver/run/ending.hpp"
#include "solver/run/progress.hpp"

namespace vlasta::inline driver {

struct RunRequest {
  std::filesystem::path folder;  ///< Empty for a new one under runs/.
  EarlierResults earlier = EarlierResults::refuse;
  bool traced = false;
  PluginMakers plugins = {pca_maker()};
  /// Asked after every step. The run then stops with a checkpoint.
  std::function<bool()> is_asked_to_stop = [] { return false; };
  /// Called once all the input has proved good, before anything is written.
  std::function<void()> on_start = [] {};
  /// Called once the folder exists.
  std::function<void(const std::filesystem::path&)> on_folder = [](const std::filesystem::path&) {};
  /// Where the reports before and after the steps go, if not to the console.
  std::ostream* reports = nullptr;
};

/// Collective. Runs a case from start-up to summary.json, and returns how it ended unless it
/// failed. InputError and SharedFailure are thrown on every rank.
Ending run_case(const World& world, Case& config, const RunRequest& request, Console console);

}  // namespace vlasta::inline driver
