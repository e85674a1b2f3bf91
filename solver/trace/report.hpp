#pragma once

#include <vector>

#include "solver/trace/analysis.hpp"
#include "solver/trace/section.hpp"
#include "solver/trace/traced_run.hpp"

namespace vlasta {

struct AnalysedRun {
  TracedRun run;
  Analysis analysis;
};

/// All that there is to say of one run. The first section is an overview.
std::vector<Section> report(const AnalysedRun& analysed);

/// A column for each run, and then the advice for the fastest.
std::vector<Section> comparison(const std::vector<AnalysedRun>& runs);

}  // namespace vlasta
