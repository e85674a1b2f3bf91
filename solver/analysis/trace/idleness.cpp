#include "solver/analysis/trace/idleness.hpp"

#include <algorithm>
#include <array>

namespace vlasta::inline analysis {
namespace {

enum Counter { running, due, in_flight, counters };

struct Change {
  double time;
  Counter counter;
  int by;
};

double due_from(const Trace& trace, const TaskEvent& task) {
  if (task.predecessors.empty()) return task.start;
  double latest = trace.tasks[task.predecessors.front()].end;
  for (const int before : task.predecessors) latest = std::max(latest, trace.tasks[before].end);
  return latest;
}

std::vector<std::vector<Change>> changes_by_rank(const Trace& trace, Interval window) {
  // Each list starts with a change of nothing, so that the walk reaches the window's end.
  std::vector<std::vector<Change>> changes(trace.workers.size(), {{window.end, running, 0}});
  const auto add = [&](int rank, Counter counter, double start, double end) {
    if (end <= start) return;
    changes[rank].push_back({std::clamp(start, window.start, window.end), counter, +1});
    changes[rank].push_back({std::clamp(end, window.start, window.end), counter, -1});
  };
  for (const TaskEvent& task : trace.tasks) {
    add(task.rank, running, task.start, task.end);
    add(task.rank, due, due_from(trace, task), task.start);
  }
  for (const TransferEvent& transfer : trace.transfers) {
    add(transfer.rank, in_flight, transfer.start, transfer.end);
  }
  for (auto& list : changes) std::ranges::sort(list, {}, &Change::time);
  return changes;
}

}  // namespace

Idleness explain_idleness(const Trace& trace, Interval window) {
  Idleness idleness;
  const auto changes = changes_by_rank(trace, window);
  for (std::size_t rank = 0; rank < changes.size(); ++rank) {
    const int workers = static_cast<int>(trace.workers[rank].size());
    std::array<int, counters> count{};
    double now = window.start;
    for (const Change& change : changes[rank]) {
      const int idle = std::max(0, workers - count[running]);
      const int kept_waiting = std::min(idle, count[due]);
      double& cause = count[in_flight] > 0 ? idleness.transfers : idleness.scheduling;
      cause += kept_waiting * (change.time - now);
      idleness.dependencies += (idle - kept_waiting) * (change.time - now);
      count[change.counter] += change.by;
      now = change.time;
    }
  }
  return idleness;
}

}  // namespace vlasta::inline analysis
