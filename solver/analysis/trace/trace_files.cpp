#include "solver/analysis/trace/trace_files.hpp"

#include "solver/analysis/trace/chrome_writer.hpp"
#include "solver/analysis/trace/dag_writer.hpp"
#include "solver/io/files.hpp"

namespace vlasta::inline analysis {

void write_trace(const Trace& trace, const std::filesystem::path& folder) {
  write_text_file(folder / "trace.json",
                  [&](std::ostream& out) { write_chrome_trace(trace, out); });
  write_text_file(folder / "dag.dot",
                  [&](std::ostream& out) { write_middle_step_graph(trace, out); });
}

}  // namespace vlasta::inline analysis
