#pragma once

#include "runtime/trace_events.hpp"
#include "solver/analysis/trace/intervals.hpp"

namespace vlasta::inline analysis {

/// Idle time by cause, in microseconds summed over all workers. A task is "due" from the end of
/// its last predecessor until its own start, and each due task accounts for one idle worker of its
/// rank.
struct Idleness {
  double dependencies = 0;  ///< No task was due.
  double transfers = 0;     ///< One was, and data was on its way to the rank.
  double scheduling = 0;    ///< One was, with no data on its way.
};

Idleness explain_idleness(const Trace& trace, Interval window);

}  // namespace vlasta::inline analysis
