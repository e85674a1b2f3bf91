#pragma once

#include <vector>

#include "solver/analysis/trace/analysis.hpp"
#include "solver/analysis/trace/section.hpp"
#include "solver/analysis/trace/traced_run.hpp"

namespace vlasta::inline analysis {

struct AnalysedRun {
  TracedRun run;
  Analysis analysis;
};

/// All that there is to say of one run. The first section is an overview.
std::vector<Section> report(const AnalysedRun& analysed);

/// A column for each run, and then the advice for the fastest.
std::vector<Section> comparison(const std::vector<AnalysedRun>& runs);

}  // namespace vlasta::inline analysis
