#pragma once

#include <filesystem>

#include "runtime/trace_events.hpp"

namespace vlasta::inline analysis {

/// Writes trace.json and dag.dot into `folder`, which exists.
void write_trace(const Trace& trace, const std::filesystem::path& folder);

}  // namespace vlasta::inline analysis
