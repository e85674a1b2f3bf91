#pragma once

#include <string>
#include <vector>

#include "solver/analysis/trace/analysis.hpp"
#include "solver/analysis/trace/traced_run.hpp"

namespace vlasta::inline analysis {

/// A loss below this share of the workers' time is not worth a change.
inline constexpr double notable_share = 0.1;

struct Advice {
  std::string setting;  ///< KEY=VALUE, as `--set` takes it.
  std::string reason;   ///< The measurement behind it.
};

/// Whether other processes took so much of the workers' cores that idle times mean little.
inline bool cores_were_shared(const RunSummary& summary) {
  return summary.core_wait_share >= notable_share;
}

/// The changes of config that the trace speaks for, at most one for each key.
std::vector<Advice> advise(const Analysis& analysis, const RunSummary& summary);

}  // namespace vlasta::inline analysis
