#pragma once

#include <iosfwd>

#include "runtime/trace_events.hpp"

namespace vlasta::inline analysis {

/// Streams the trace as Chrome trace events, one a line. Tasks, and only tasks, are "X" events.
void write_chrome_trace(const Trace& trace, std::ostream& out);

}  // namespace vlasta::inline analysis
