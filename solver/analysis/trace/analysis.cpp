#include "solver/analysis/trace/analysis.hpp"

#include <functional>
#include <string_view>
#include <utility>

#include <algorithm>
#include <limits>
#include <map>

#include "solver/analysis/trace/critical_path.hpp"

namespace vlasta::inline analysis {
namespace {

Work work_of(const TaskEvent& task) { return {1, task.end - task.start, task.bytes}; }

void find_window(const Trace& trace, Analysis& analysis) {
  constexpr double never = std::numeric_limits<double>::infinity();
  analysis.last_step = std::ranges::max_element(trace.tasks, {}, &TaskEvent::step)->step;
  analysis.first_step = analysis.last_step;
  analysis.window = {never, -never};
  for (const TaskEvent& task : trace.tasks) {
    if (task.step <= 0 && analysis.last_step > 0) {
      analysis.setup += work_of(task);
      continue;
    }
    analysis.work += work_of(task);
    analysis.first_step = std::min(analysis.first_step, task.step);
    analysis.window = {std::min(analysis.window.start, task.start),
                       std::max(analysis.window.end, task.end)};
  }
}

void sum_codelets(const Trace& trace, Analysis& analysis) {
  std::map<std::pair<std::string_view, bool>, CodeletUse> uses;
  const auto use_of = [&](const TaskEvent& task) -> CodeletUse& {
    const bool on_gpu = trace.workers[task.rank][task.worker].is_gpu;
    return uses.try_emplace({task.codelet, on_gpu}, task.codelet, on_gpu).first->second;
  };
  for (const TaskEvent& task : trace.tasks) {
    if (task.step >= analysis.first_step) use_of(task).work += work_of(task);
  }
  for (const int id : analysis.critical_tasks) {
    const double time = work_of(trace.tasks[id]).time;
    use_of(trace.tasks[id]).critical_time += time;
    analysis.critical_time += time;
  }
  for (const auto& [key, use] : uses) analysis.codelets.push_back(use);
  std::ranges::sort(analysis.codelets, std::greater{},
                    [](const CodeletUse& use) { return use.work.time; });
}

/// What happened on one worker, or concerned it.
struct Lane {
  Work work;
  std::vector<Interval> tasks;
  std::vector<Interval> copies;
};

void add_hiding(Communication& communication, const TimeSet& in_flight, const TimeSet& busy) {
  communication.in_flight += in_flight.length();
  communication.hidden += in_flight.overlap(busy);
}

void sum_workers_and_transfers(const Trace& trace, Analysis& analysis) {
  const Interval window = analysis.window;
  std::vector<std::vector<Lane>> lanes;
  for (const auto& workers : trace.workers) lanes.emplace_back(workers.size());
  for (const TaskEvent& task : trace.tasks) {
    Lane& lane = lanes[task.rank][task.worker];
    // The tail of the set-up can reach into the window, and is not idle time.
    lane.tasks.push_back({task.start, task.end});
    if (task.step >= analysis.first_step) lane.work += work_of(task);
  }

  std::vector<std::vector<Interval>> messages(lanes.size());
  for (const TransferEvent& transfer : trace.transfers) {
    if (transfer.end < window.start || transfer.start > window.end) continue;
    Communication& kind = transfer.between_ranks ? analysis.messages : analysis.copies;
    ++kind.transfers;
    kind.bytes += transfer.bytes;
    if (transfer.between_ranks) messages[transfer.rank].push_back({transfer.start, transfer.end});
    for (std::size_t i = 0; i < lanes[transfer.rank].size(); ++i) {
      const std::string& name = trace.workers[transfer.rank][i].name;
      if (name != transfer.from && name != transfer.to) continue;
      lanes[transfer.rank][i].copies.push_back({transfer.start, transfer.end});
    }
  }

  for (int rank = 0; rank < std::ssize(lanes); ++rank) {
    const TimeSet arriving(std::move(messages[rank]), window);
    for (std::size_t i = 0; i < lanes[rank].size(); ++i) {
      Lane& lane = lanes[rank][i];
      const TimeSet busy(std::move(lane.tasks), window);
      analysis.workers.push_back({rank, trace.workers[rank][i], lane.work, busy.length()});
      add_hiding(analysis.messages, arriving, busy);
      add_hiding(analysis.copies, TimeSet(std::move(lane.copies), window), busy);
    }
  }
}

}  // namespace

Work& Work::operator+=(const Work& other) {
  tasks += other.tasks;
  time += other.time;
  bytes += other.bytes;
  return *this;
}

Analysis analyse(const Trace& trace) {
  Analysis analysis;
  find_window(trace, analysis);
  analysis.critical_tasks = critical_path(trace.tasks, analysis.first_step);
  analysis.idleness = explain_idleness(trace, analysis.window);
  sum_codelets(trace, analysis);
  sum_workers_and_transfers(trace, analysis);
  return analysis;
}

}  // namespace vlasta::inline analysis
