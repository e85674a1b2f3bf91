#pragma once

#include <string>

#include "runtime/world.hpp"
#include "solver/driver/load_case.hpp"
#include "solver/models/plugin.hpp"
#include "solver/run/forecast.hpp"

namespace vlasta::inline cli {

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int stopped = 3;
}  // namespace exit_status

struct RunOptions {
  CaseOptions input;
  std::string output;
  std::string scheduler;
  bool trace = false;
  bool resume = false;
  bool overwrite = false;
};

struct CheckOptions {
  CaseOptions input;
  Cluster cluster;
};

struct TuneOptions {
  CaseOptions input;
  std::string file;
  double budget_seconds = 60;
};

/// Collective. Returns the exit status.
int run_command(const World& world, const RunOptions& options, const PluginMakers& plugins);
int tune_command(const World& world, const TuneOptions& options, const PluginMakers& plugins);
void check_command(const CheckOptions& options, const PluginMakers& plugins);
void info_command();

}  // namespace vlasta::inline cli
