#pragma once

#include <iosfwd>

#include "solver/trace/report.hpp"

namespace vlasta {

/// Writes one HTML page, with the chart and the report, that needs no other file and no network.
void write_page(const AnalysedRun& analysed, std::ostream& out);

}  // namespace vlasta
