#include "solver/analysis/trace/critical_path.hpp"

#include "solver/base/input_error.hpp"

namespace vlasta::inline analysis {
namespace {

/// Every task before its predecessors. Start times cannot give this order, as they come from the
/// clocks of several ranks and devices.
std::vector<int> latest_first(const std::vector<TaskEvent>& tasks) {
  std::vector<int> successors(tasks.size());
  for (const TaskEvent& task : tasks) {
    for (const int before : task.predecessors) ++successors[before];
  }
  std::vector<int> order;
  for (int id = 0; id < std::ssize(tasks); ++id) {
    if (successors[id] == 0) order.push_back(id);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const int before : tasks[order[next]].predecessors) {
      if (--successors[before] == 0) order.push_back(before);
    }
  }
  if (order.size() != tasks.size()) {
    throw InputError("trace.json is damaged: its tasks depend on each other in a cycle.");
  }
  return order;
}

}  // namespace

std::vector<int> critical_path(const std::vector<TaskEvent>& tasks, std::int64_t first_step) {
  constexpr int none = -1;
  std::vector<double> longest_from(tasks.size());
  std::vector<int> next(tasks.size(), none);
  int head = none;
  const auto keep_longer = [&](int& best, int id) {
    if (best == none || longest_from[id] >= longest_from[best]) best = id;
  };
  for (const int id : latest_first(tasks)) {
    const TaskEvent& task = tasks[id];
    if (task.step < first_step) continue;
    longest_from[id] = task.end - task.start + (next[id] == none ? 0 : longest_from[next[id]]);
    keep_longer(head, id);
    for (const int before : task.predecessors) keep_longer(next[before], id);
  }
  std::vector<int> path;
  for (int id = head; id != none; id = next[id]) path.push_back(id);
  return path;
}

}  // namespace vlasta::inline analysis
