#include "solver/analysis/trace/page.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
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

/// page/model.js reads this. Rows are arrays, which makes the page half the size.
nlohmann::json page_data(const AnalysedRun& analysed) {
  using Json = nlohmann::json;
  const Trace& trace = analysed.run.trace;
  const double origin = std::ranges::min_element(trace.tasks, {}, &TaskEvent::start)->start;
  Names codelets;
  Names labels;
  Json data{{"critical", analysed.analysis.critical_tasks}, {"transfers", Json::array()}};
  for (const TaskEvent& task : trace.tasks) {
    data["tasks"].push_back({to_nanosecond(task.start - origin),
                             to_nanosecond(task.end - task.start), task.bytes, task.rank,
                             task.worker, codelets[task.codelet], labels[task.tile], task.step,
                             task.predecessors});
  }
  for (const TransferEvent& it : trace.transfers) {
    data["transfers"].push_back({to_nanosecond(it.start - origin), to_nanosecond(it.end - it.start),
                                 it.bytes, it.rank, it.between_ranks, labels[it.from],
                                 labels[it.to]});
  }
  for (const std::vector<TraceWorker>& workers : trace.workers) {
    Json& names = data["workers"].emplace_back(Json::array());
    for (const TraceWorker& worker : workers) names.push_back(worker.name);
  }
  const auto colours = codelet_colours(trace);
  for (const std::string_view name : codelets.in_order())
    data["codelets"].push_back({{"name", name}, {"colour", colours.find(name)->second}});
  data["labels"] = labels.in_order();
  for (const Section& it : report(analysed))
    data["report"].push_back({{"title", it.title}, {"table", it.table}, {"notes", it.notes}});
  return data;
}

}  // namespace

void write_page(const AnalysedRun& analysed, std::ostream& out) {
  const std::size_t marker = page_template.find(data_marker);
  out << page_template.substr(0, marker);
  // A "<" in a user's name could end the script that holds the data.
  for (const char letter :
       page_data(analysed).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
    letter == '<' ? out << "\\u003c" : out << letter;
  out << page_template.substr(marker + data_marker.size());
}

}  // namespace vlasta::inline analysis
