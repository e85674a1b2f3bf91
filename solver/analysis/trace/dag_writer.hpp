#pragma once

#include <iosfwd>

#include "runtime/trace_events.hpp"

namespace vlasta::inline analysis {

/// Writes, for Graphviz, the tasks of the step in the middle of the trace and their dependencies.
void write_middle_step_graph(const Trace& trace, std::ostream& out);

}  // namespace vlasta::inline analysis
