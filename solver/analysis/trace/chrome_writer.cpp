#include "solver/analysis/trace/chrome_writer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <utility>

#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {

void write_chrome_trace(const Trace& trace, std::ostream& out) {
  using Json = nlohmann::ordered_json;
  // One event at a time, since a whole trace as a tree would take gigabytes.
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  auto add = [&out, separator = "\n"](const Json& event) mutable {
    out << std::exchange(separator, ",\n")
        << event.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  for (std::size_t rank = 0; rank < trace.workers.size(); ++rank) {
    add({{"ph", "M"},
         {"name", "process_name"},
         {"pid", rank},
         {"args", {{"name", fmt::format("rank {}", rank)}}}});
    for (int index = 0; const TraceWorker& worker : trace.workers[rank]) {
      add({{"ph", "M"},
           {"name", "thread_name"},
           {"pid", rank},
           {"tid", index++},
           {"args", {{"name", worker.name}, {"gpu", worker.is_gpu}}}});
    }
  }
  for (int id = 0; const TaskEvent& task : trace.tasks) {
    // Rounding the two ends, not the duration, keeps adjacent tasks from overlapping.
    const double start = to_nanosecond(task.start);
    const Json details{{"tile", task.tile},
                       {"step", task.step},
                       {"bytes", task.bytes},
                       {"id", id++},
                       {"predecessors", task.predecessors}};
    add({{"ph", "X"},
         {"cat", "task"},
         {"name", task.codelet},
         {"pid", task.rank},
         {"tid", task.worker},
         {"ts", start},
         {"dur", to_nanosecond(to_nanosecond(task.end) - start)},
         {"args", details}});
  }
  for (int id = 0; const TransferEvent& it : trace.transfers) {
    Json event{{"ph", "b"},
               {"cat", it.between_ranks ? "message" : "copy"},
               {"name", it.from + " to " + it.to},
               {"id", id++},
               {"pid", it.rank},
               {"tid", 0},
               {"ts", to_nanosecond(it.start)},
               {"args", {{"from", it.from}, {"to", it.to}, {"bytes", it.bytes}}}};
    add(event);
    event.erase("args");
    event.update({{"ph", "e"}, {"ts", to_nanosecond(it.end)}});
    add(event);
  }
  out << "\n]}\n";
}

}  // namespace vlasta::inline analysis
