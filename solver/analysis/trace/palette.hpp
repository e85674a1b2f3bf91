#pragma once

#include <map>
#include <string>

#include "runtime/trace_events.hpp"

namespace vlasta::inline analysis {

/// A colour for each codelet of the trace, the same in its graph and its chart. No two share one.
std::map<std::string, std::string, std::less<>> codelet_colours(const Trace& trace);

}  // namespace vlasta::inline analysis
