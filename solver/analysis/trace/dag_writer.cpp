#include "solver/analysis/trace/dag_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "solver/analysis/trace/palette.hpp"
#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {
namespace {

/// Rounds up, so that a run of one step shows that step and not its set-up.
std::int64_t middle_step(const Trace& trace) {
  if (trace.tasks.empty()) return 0;
  const auto [first, last] = std::ranges::minmax_element(trace.tasks, {}, &TaskEvent::step);
  return (first->step + last->step + 1) / 2;
}

void write_node(const Trace& trace, std::size_t id, const std::string& colour, std::ostream& out) {
  const TaskEvent& task = trace.tasks[id];
  out << fmt::format(R"(  t{} [label="{}\n{}\nrank {}, {}, {}", fillcolor="{}"];)", id,
                     dot_escaped(task.codelet), dot_escaped(task.tile), task.rank,
                     dot_escaped(trace.workers[task.rank][task.worker].name),
                     duration_text(task.end - task.start), colour)
      << '\n';
}

}  // namespace

void write_middle_step_graph(const Trace& trace, std::ostream& out) {
  const std::int64_t step = middle_step(trace);
  const auto colours = codelet_colours(trace);
  out << "digraph step {\n"
      << "  label=\"step " << step << "\";\n"
      << "  graph [labelloc=t, rankdir=LR, fontname=\"sans-serif\"];\n"
      << "  node [shape=box, style=\"filled,rounded\", fontname=\"sans-serif\", fontsize=10];\n";
  for (std::size_t id = 0; id < trace.tasks.size(); ++id) {
    const TaskEvent& task = trace.tasks[id];
    if (task.step != step) continue;
    write_node(trace, id, colours.at(task.codelet), out);
    for (const int before : task.predecessors) {
      if (trace.tasks[before].step != step) continue;
      const bool crosses_ranks = trace.tasks[before].rank != task.rank;
      out << fmt::format("  t{} -> t{}{};\n", before, id, crosses_ranks ? " [style=dashed]" : "");
    }
  }
  out << "}\n";
}

}  // namespace vlasta::inline analysis
