#pragma once

#include <filesystem>
#include <string>

#include "runtime/trace_events.hpp"

namespace vlasta::inline analysis {

/// What summary.json says of the choices that a trace can speak for or against.
struct RunSummary {
  std::string scheduler;
  std::string exchange;
  int space_blocks = 0;
  int velocity_blocks = 0;
  double seconds_per_step = 0;
  bool f_exceeds_gpu = false;
  bool needs_transpose = false;
  double core_wait_share = 0;
};

struct TracedRun {
  std::filesystem::path folder;
  Trace trace;  ///< At least one task; every index in it is valid.
  RunSummary summary;
};

/// Throws InputError if trace.json or summary.json is missing, empty, cut short or inconsistent.
TracedRun read_traced_run(const std::filesystem::path& folder);

}  // namespace vlasta::inline analysis
