#pragma once

#include <iosfwd>

#include "solver/analysis/trace/report.hpp"

namespace vlasta::inline analysis {

/// Writes one HTML page, with the chart and the report, that needs no other file and no network.
void write_page(const AnalysedRun& analysed, std::ostream& out);

}  // namespace vlasta::inline analysis
