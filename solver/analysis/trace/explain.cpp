#include "solver/analysis/trace/explain.hpp"

#include <utility>

#include <ostream>

#include "solver/analysis/trace/page.hpp"
#include "solver/analysis/trace/report.hpp"
#include "solver/analysis/trace/text.hpp"
#include "solver/base/input_error.hpp"
#include "solver/io/files.hpp"

namespace vlasta::inline analysis {

void explain_traces(const std::vector<std::filesystem::path>& folders, std::ostream& out) {
  if (folders.empty()) throw InputError("Name the output folder of a traced run.");
  std::vector<AnalysedRun> runs;
  for (const auto& folder : folders) {
    TracedRun run = read_traced_run(folder);
    Analysis analysis = analyse(run.trace);
    runs.push_back({std::move(run), std::move(analysis)});
  }
  for (const Section& section : runs.size() == 1 ? report(runs.front()) : comparison(runs)) {
    print(section, out);
  }
  for (const AnalysedRun& analysed : runs) {
    const auto file = analysed.run.folder / "trace.html";
    write_text_file(file, [&](std::ostream& page) { write_page(analysed, page); });
    out << "Chart: " << printable(file.string()) << '\n';
  }
}

}  // namespace vlasta::inline analysis
