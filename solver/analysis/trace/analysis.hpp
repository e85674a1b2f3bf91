#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/trace_events.hpp"
#include "solver/analysis/trace/idleness.hpp"
#include "solver/analysis/trace/intervals.hpp"

namespace vlasta::inline analysis {

/// Zero where there is nothing to divide by.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// Sums over some tasks.
struct Work {
  std::int64_t tasks = 0;
  double time = 0;
  double bytes = 0;

  Work& operator+=(const Work& other);
  double mean_time() const { return ratio(time, static_cast<double>(tasks)); }
  double gigabytes_per_second() const { return ratio(bytes, time) / 1e3; }
};

struct CodeletUse {
  std::string name;
  bool on_gpu = false;
  Work work;
  double critical_time = 0;
};

struct WorkerUse {
  int rank = 0;
  TraceWorker worker;
  Work work;
  double busy = 0;
};

/// A message concerns all workers of the rank that it reaches, and a copy the GPU at its end.
struct Communication {
  std::int64_t transfers = 0;
  double bytes = 0;
  double in_flight = 0;  ///< Summed over workers: time with a transfer under way that concerns it.
  double hidden = 0;     ///< The part of that in which the worker ran a task.

  double hidden_share() const { return ratio(hidden, in_flight); }
};

/// Where the time went, in microseconds. Set-up, which is step 0, is left out unless it is all
/// that was traced.
struct Analysis {
  std::int64_t first_step = 0;
  std::int64_t last_step = 0;
  Interval window;  ///< From the first start to the last end of those steps' tasks.
  Work work;
  Work setup;
  std::vector<CodeletUse> codelets;  ///< The costliest first.
  std::vector<WorkerUse> workers;    ///< By rank.
  Idleness idleness;
  std::vector<int> critical_tasks;
  double critical_time = 0;
  Communication messages;
  Communication copies;

  double per_step(double total) const {
    return total / static_cast<double>(last_step - first_step + 1);
  }
  /// `time` as a share of all that the workers had.
  double worker_share(double time) const {
    return ratio(time, window.length() * static_cast<double>(workers.size()));
  }
  double idle_share() const {
    return worker_share(idleness.dependencies + idleness.transfers + idleness.scheduling);
  }
};

/// `trace` has at least one task.
Analysis analyse(const Trace& trace);

}  // namespace vlasta::inline analysis
