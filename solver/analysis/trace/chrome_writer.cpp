#include "solver/analysis/trace/chrome_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {
namespace {

class EventList {
 public:
  explicit EventList(std::ostream& out) : out_(out) {}

  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    out_ << separator_ << fmt::format(format, std::forward<Args>(args)...);
    separator_ = ",\n";
  }

 private:
  std::ostream& out_;
  const char* separator_ = "\n";
};

double to_nanosecond(double microseconds) { return std::round(microseconds * 1e3) / 1e3; }

void add_workers(EventList& events, const std::vector<TraceWorker>& workers, std::size_t rank) {
  events.add(R"({{"ph":"M","name":"process_name","pid":{0},"args":{{"name":"rank {0}"}}}})", rank);
  for (std::size_t i = 0; i < workers.size(); ++i) {
    events.add(
        R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{},"gpu":{}}}}})",
        rank, i, json_string(workers[i].name), workers[i].is_gpu);
  }
}

void add_task(EventList& events, const TaskEvent& task, std::size_t id) {
  // Rounding the two ends, not the duration, keeps adjacent tasks from overlapping.
  const double start = to_nanosecond(task.start);
  events.add(R"({{"ph":"X","cat":"task","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},)"
             R"("args":{{"tile":{},"step":{},"bytes":{},"id":{},"predecessors":[{}]}}}})",
             json_string(task.codelet), task.rank, task.worker, start,
             to_nanosecond(task.end) - start, json_string(task.tile), task.step, task.bytes, id,
             fmt::join(task.predecessors, ","));
}

void add_transfer(EventList& events, const TransferEvent& transfer, std::size_t id) {
  const std::string identity =
      fmt::format(R"("cat":"{}","name":{},"id":{},"pid":{},"tid":0)",
                  transfer.between_ranks ? "message" : "copy",
                  json_string(transfer.from + " to " + transfer.to), id, transfer.rank);
  events.add(R"({{"ph":"b",{},"ts":{:.3f},"args":{{"from":{},"to":{},"bytes":{}}}}})", identity,
             transfer.start, json_string(transfer.from), json_string(transfer.to), transfer.bytes);
  events.add(R"({{"ph":"e",{},"ts":{:.3f}}})", identity, transfer.end);
}

}  // namespace

void write_chrome_trace(const Trace& trace, std::ostream& out) {
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  EventList events(out);
  for (std::size_t i = 0; i < trace.workers.size(); ++i) add_workers(events, trace.workers[i], i);
  for (std::size_t i = 0; i < trace.tasks.size(); ++i) add_task(events, trace.tasks[i], i);
  for (std::size_t i = 0; i < trace.transfers.size(); ++i) {
    add_transfer(events, trace.transfers[i], i);
  }
  out << "\n]}\n";
}

}  // namespace vlasta::inline analysis
