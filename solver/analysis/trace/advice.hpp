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

/// The changes of config that the trace speaks for, at most one for each key.
std::vector<Advice> advise(const Analysis& analysis, const RunSummary& summary);

}  // namespace vlasta::inline analysis
