#include "solver/analysis/trace/traced_run.hpp"

#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

#include "solver/base/input_error.hpp"

namespace vlasta::inline analysis {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::invalid_argument(otherwise);
}

bool is_index(int index, const auto& list) { return index >= 0 && index < std::ssize(list); }

/// Takes events in the order that `write_chrome_trace` gives them.
class TraceBuilder {
 public:
  void add(const Json& event) {
    const auto& phase = event.at("ph").get_ref<const std::string&>();
    if (phase == "X") {
      add_task(event, event.at("args"));
    } else if (phase == "b") {
      begin_transfer(event, event.at("args"));
    } else if (phase == "e") {
      end_transfer(event);
    } else if (event.at("name") == "process_name") {
      trace_.workers.emplace_back();
    } else if (event.at("name") == "thread_name") {
      const Json& args = event.at("args");
      trace_.workers[rank_of(event)].push_back({args.at("name"), args.at("gpu")});
    }
  }

  Trace finish() {
    require(!in_flight_, "a transfer never ends");
    for (const TaskEvent& task : trace_.tasks) {
      for (const int before : task.predecessors) {
        require(is_index(before, trace_.tasks), "a task depends on one that is not there");
      }
    }
    return std::move(trace_);
  }

 private:
  int rank_of(const Json& event) const {
    const int rank = event.at("pid");
    require(is_index(rank, trace_.workers), "an event names an unknown rank");
    return rank;
  }

  void add_task(const Json& event, const Json& args) {
    const double start = event.at("ts");
    TaskEvent task{.codelet = event.at("name"),
                   .tile = args.at("tile"),
                   .rank = rank_of(event),
                   .worker = event.at("tid"),
                   .step = args.at("step"),
                   .start = start,
                   .end = start + event.at("dur").get<double>(),
                   .bytes = args.at("bytes"),
                   .predecessors = args.at("predecessors").get<std::vector<int>>()};
    require(is_index(task.worker, trace_.workers[task.rank]), "a task names an unknown worker");
    require(task.end >= task.start, "a task ends before it starts");
    require(args.at("id").get<std::size_t>() == trace_.tasks.size(),
            "tasks are missing or out of order");
    trace_.tasks.push_back(std::move(task));
  }

  void begin_transfer(const Json& event, const Json& args) {
    require(!in_flight_, "a transfer never ends");
    in_flight_ = TransferEvent{.from = args.at("from"),
                               .to = args.at("to"),
                               .rank = rank_of(event),
                               .between_ranks = event.at("cat") == "message",
                               .start = event.at("ts"),
                               .bytes = args.at("bytes")};
  }

  void end_transfer(const Json& event) {
    require(in_flight_.has_value(), "a transfer never begins");
    in_flight_->end = event.at("ts");
    trace_.transfers.push_back(*std::exchange(in_flight_, std::nullopt));
  }

  Trace trace_;
  std::optional<TransferEvent> in_flight_;
};

/// Drops each event once it is converted: as one document, a long trace would take gigabytes.
Trace parse_trace(std::istream& in) {
  TraceBuilder builder;
  const Json rest = Json::parse(in, [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth != 2 || event != Json::parse_event_t::object_end) return true;
    builder.add(value);
    return false;
  });
  require(rest.contains("traceEvents"), "it has no traceEvents");
  return builder.finish();
}

RunSummary parse_summary(std::istream& in) {
  const Json summary = Json::parse(in);
  return {.scheduler = summary.at("scheduler"),
          .exchange = summary.at("exchange"),
          .space_blocks = summary.at("space_blocks"),
          .velocity_blocks = summary.at("velocity_blocks"),
          .seconds_per_step = summary.at("seconds_per_step"),
          .f_exceeds_gpu = summary.value("f_exceeds_gpu", false),
          .needs_transpose = summary.value("needs_transpose", false),
          .core_wait_share = summary.value("core_wait_share", 0.0)};
}

auto read_file(const fs::path& file, const auto& parse) {
  const auto fault = [&](const std::string& what) {
    return InputError(fmt::format("{} {}. To record a trace, run `vlasta run CONFIG --trace`.",
                                  file.string(), what));
  };
  if (!fs::is_regular_file(file)) throw fault("is missing");
  if (fs::is_empty(file)) throw fault("is empty");
  std::ifstream in(file);
  if (!in) throw InputError(file.string() + " cannot be read: check its permissions.");
  try {
    return parse(in);
  } catch (const Json::parse_error& error) {
    throw fault(in.eof() ? "is truncated" : fmt::format("is damaged at byte {}", error.byte));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw fault(fmt::format("is not as Vlasta writes it: {}", what.substr(what.find("] ") + 2)));
  } catch (const std::invalid_argument& error) {
    throw fault(fmt::format("is not as Vlasta writes it: {}", error.what()));
  }
}

}  // namespace

TracedRun read_traced_run(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    throw InputError(folder.string() + " is not a folder. Name the output folder of a traced run.");
  }
  const fs::path trace_file = folder / "trace.json";
  Trace trace = read_file(trace_file, parse_trace);
  if (trace.tasks.empty()) {
    throw InputError(trace_file.string() +
                     " holds no tasks. Check that the run reaches trace.first_step.");
  }
  return {folder, std::move(trace), read_file(folder / "summary.json", parse_summary)};
}

}  // namespace vlasta::inline analysis
