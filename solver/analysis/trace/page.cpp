#include "solver/analysis/trace/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>

#include "solver/analysis/trace/palette.hpp"
#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {
namespace {

constexpr std::string_view page_template =
#include "page_template.inc"
    ;
constexpr std::string_view data_marker = "{{data}}";

/// Numbers each distinct name, so that the page holds it once.
class Names {
 public:
  std::size_t operator[](std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, in_order_.size());
    if (is_new) in_order_.push_back(name);
    return entry->second;
  }
  const std::vector<std::string_view>& in_order() const { return in_order_; }

 private:
  std::map<std::string_view, std::size_t> numbers_;
  std::vector<std::string_view> in_order_;
};

std::string json_array(const auto& items, const auto& to_json) {
  std::string text = "[";
  for (const auto& item : items) {
    if (text.size() > 1) text += ',';
    text += to_json(item);
  }
  return text + ']';
}

std::string json_strings(const std::vector<std::string>& texts) {
  return json_array(texts, json_string);
}

std::string section_json(const Section& section) {
  return fmt::format(R"({{"title":{},"table":{},"notes":{}}})", json_string(section.title),
                     json_array(section.table, json_strings), json_strings(section.notes));
}

/// page/model.js reads this. Rows are arrays, which makes the page half the size.
void write_data(const AnalysedRun& analysed, std::ostream& out) {
  const Trace& trace = analysed.run.trace;
  const double origin = std::ranges::min_element(trace.tasks, {}, &TaskEvent::start)->start;
  Names codelets;
  Names labels;
  const auto task_json = [&](const TaskEvent& task) {
    return fmt::format("[{:.3f},{:.3f},{},{},{},{},{},{},[{}]]", task.start - origin,
                       task.end - task.start, task.bytes, task.rank, task.worker,
                       codelets[task.codelet], labels[task.tile], task.step,
                       fmt::join(task.predecessors, ","));
  };
  const auto transfer_json = [&](const TransferEvent& transfer) {
    return fmt::format("[{:.3f},{:.3f},{},{},{},{},{}]", transfer.start - origin,
                       transfer.end - transfer.start, transfer.bytes, transfer.rank,
                       transfer.between_ranks, labels[transfer.from], labels[transfer.to]);
  };
  const auto workers_json = [](const std::vector<TraceWorker>& workers) {
    return json_array(workers, [](const TraceWorker& worker) { return json_string(worker.name); });
  };
  const auto codelet_json = [](std::string_view name) {
    return fmt::format(R"({{"name":{},"colour":"{}"}})", json_string(name), codelet_colour(name));
  };
  out << R"({"tasks":)" << json_array(trace.tasks, task_json);
  out << R"(,"transfers":)" << json_array(trace.transfers, transfer_json);
  out << R"(,"workers":)" << json_array(trace.workers, workers_json);
  out << R"(,"codelets":)" << json_array(codelets.in_order(), codelet_json);
  out << R"(,"labels":)" << json_array(labels.in_order(), json_string);
  out << fmt::format(R"(,"critical":[{}])", fmt::join(analysed.analysis.critical_tasks, ","));
  out << R"(,"report":)" << json_array(report(analysed), section_json) << '}';
}

}  // namespace

void write_page(const AnalysedRun& analysed, std::ostream& out) {
  const std::size_t marker = page_template.find(data_marker);
  out << page_template.substr(0, marker);
  write_data(analysed, out);
  out << page_template.substr(marker + data_marker.size());
}

}  // namespace vlasta::inline analysis
