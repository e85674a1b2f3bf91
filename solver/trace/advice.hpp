#pragma once

#include <string>
#include <vector>

#include "solver/trace/analysis.hpp"
#include "solver/trace/traced_run.hpp"

namespace vlasta {

struct Advice {
  std::string setting;  ///< KEY=VALUE, as `--set` takes it.
  std::string reason;   ///< The measurement behind it.
};

/// The changes of config that the trace speaks for, at most one for each key.
std::vector<Advice> advise(const Analysis& analysis, const RunSummary& summary);

}  // namespace vlasta
