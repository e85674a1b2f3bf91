#include "solver/analysis/trace/report.hpp"

#include <functional>
#include <utility>

#include <fmt/format.h>

#include <algorithm>

#include "solver/analysis/trace/advice.hpp"
#include "solver/analysis/trace/text.hpp"

namespace vlasta::inline analysis {
namespace {

using std::to_string;

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string rate_text(const Work& work) {
  return work.bytes > 0 ? fmt::format("{:.1f}", work.gigabytes_per_second()) : "-";
}

std::string hidden_text(const Communication& communication) {
  return communication.in_flight > 0 ? percent_text(communication.hidden_share()) : "-";
}

double step_time(const AnalysedRun& analysed) {
  return analysed.analysis.per_step(analysed.analysis.window.length());
}

Section overview(const AnalysedRun& analysed) {
  const auto& [run, analysis] = analysed;
  const RunSummary& summary = run.summary;
  const std::size_t ranks = run.trace.workers.size();
  Section section{run.folder.string(), {}, {}};
  section.notes = {
      fmt::format("{} on {}{}, scheduler {}, {} space by {} velocity blocks.",
                  counted(analysis.workers.size(), "worker"), counted(ranks, "rank"),
                  ranks > 1 ? ", exchange " + summary.exchange : "", summary.scheduler,
                  summary.space_blocks, summary.velocity_blocks),
      fmt::format("Steps {} to {}: {} in {}, or {} a step ({} over the whole run).",
                  analysis.first_step, analysis.last_step, counted(analysis.work.tasks, "task"),
                  duration_text(analysis.window.length()), duration_text(step_time(analysed)),
                  duration_text(1e6 * summary.seconds_per_step))};
  if (analysis.setup.tasks > 0) {
    section.notes.push_back(fmt::format("Set-up, left out of the tables: {}, {} of work.",
                                        counted(analysis.setup.tasks, "task"),
                                        duration_text(analysis.setup.time)));
  }
  return section;
}

Section by_codelet(const Analysis& analysis) {
  Section section{"By codelet",
                  {{"codelet", "on", "tasks", "time", "share", "mean", "GB/s"}},
                  {"GB/s is for one worker: the bytes that the work needs, over the tasks' time."}};
  for (const CodeletUse& use : analysis.codelets) {
    section.table.push_back({use.name, use.on_gpu ? "gpu" : "cpu", to_string(use.work.tasks),
                             duration_text(use.work.time),
                             percent_text(ratio(use.work.time, analysis.work.time)),
                             duration_text(use.work.mean_time()), rate_text(use.work)});
  }
  return section;
}

Section by_worker(const Analysis& analysis) {
  Section section{"By worker", {{"worker", "tasks", "busy", "idle", "idle share", "GB/s"}}, {}};
  for (const WorkerUse& use : analysis.workers) {
    const double idle = std::max(0.0, analysis.window.length() - use.busy);
    section.table.push_back(
        {fmt::format("rank {} {}", use.rank, use.worker.name), to_string(use.work.tasks),
         duration_text(use.busy), duration_text(idle),
         percent_text(ratio(idle, analysis.window.length())), rate_text(use.work)});
  }
  const auto share = [&](double time) { return percent_text(analysis.worker_share(time)); };
  section.notes = {fmt::format(
      "Idle {} of the time: {} with no task due, {} waiting for data, {} for scheduling.",
      percent_text(analysis.idle_share()), share(analysis.idleness.dependencies),
      share(analysis.idleness.transfers), share(analysis.idleness.scheduling))};
  return section;
}

Section critical(const Analysis& analysis) {
  Section section{"Critical path", {{"codelet", "on", "time", "share"}}, {}};
  std::vector<CodeletUse> uses = analysis.codelets;
  std::ranges::sort(uses, std::greater{}, &CodeletUse::critical_time);
  for (const CodeletUse& use : uses) {
    if (use.critical_time == 0) break;
    section.table.push_back({use.name, use.on_gpu ? "gpu" : "cpu", duration_text(use.critical_time),
                             percent_text(ratio(use.critical_time, analysis.critical_time))});
  }
  section.notes = {fmt::format(
      "The longest chain has {} and takes {}, {} of the elapsed time. On average these tasks "
      "could keep {:.1f} workers busy.",
      counted(analysis.critical_tasks.size(), "task"), duration_text(analysis.critical_time),
      percent_text(ratio(analysis.critical_time, analysis.window.length())),
      ratio(analysis.work.time, analysis.critical_time))};
  return section;
}

Section communication(const Analysis& analysis) {
  if (analysis.messages.transfers + analysis.copies.transfers == 0) {
    return {"Communication", {}, {"None: no message between ranks, and no copy to or from a GPU."}};
  }
  Section section{"Communication",
                  {{"between", "transfers", "bytes a step", "workers exposed", "hidden"}},
                  {"Hidden is the share of the time in flight during which the workers concerned "
                   "ran tasks. Exposed is the rest, summed over those workers."}};
  const auto add = [&](const char* name, const Communication& kind) {
    if (kind.transfers == 0) return;
    section.table.push_back(
        {name, to_string(kind.transfers), format_bytes(analysis.per_step(kind.bytes)),
         duration_text(std::max(0.0, kind.in_flight - kind.hidden)), hidden_text(kind)});
  };
  add("ranks", analysis.messages);
  add("host and GPU", analysis.copies);
  return section;
}

Section what_to_change(const AnalysedRun& analysed) {
  const Analysis& analysis = analysed.analysis;
  Section section{"What to change", {}, {}};
  for (const Advice& advice : advise(analysis, analysed.run.summary)) {
    section.notes.push_back(fmt::format("--set {}: {}", advice.setting, advice.reason));
  }
  if (cores_were_shared(analysed.run.summary)) {
    section.notes.push_back(fmt::format(
        "The cores were shared: other processes kept the workers from them {} of the time. Give "
        "each rank cores of its own, or lower runtime.cpus, and trace again before you tune.",
        percent_text(analysed.run.summary.core_wait_share)));
  }
  if (!section.notes.empty()) return section;
  section.notes = {fmt::format(
      "No key stands out. Workers are busy {} of the time, and the mean task takes {}.",
      percent_text(1 - analysis.idle_share()), duration_text(analysis.work.mean_time()))};
  const double late = analysis.idleness.scheduling + analysis.idleness.transfers;
  if (analysis.worker_share(late) >= notable_share) {
    section.notes.emplace_back(
        "Due tasks do start late. Either the case is too small to keep these workers busy, or they "
        "share their cores with MPI's thread, or they wait while output is written.");
  }
  return section;
}

std::vector<std::pair<std::string, std::string>> key_figures(const AnalysedRun& analysed,
                                                             double best_step_time) {
  const auto& [run, analysis] = analysed;
  const auto a_step = [&analysed](double time) {
    return duration_text(analysed.analysis.per_step(time));
  };
  return {
      {"run", run.folder.string()},
      {"time a step", duration_text(step_time(analysed))},
      {"against the fastest", fmt::format("{:.2f}x", ratio(step_time(analysed), best_step_time))},
      {"scheduler", run.summary.scheduler},
      {"ranks", to_string(run.trace.workers.size())},
      {"workers", to_string(analysis.workers.size())},
      {"exchange", run.summary.exchange},
      {"space blocks", to_string(run.summary.space_blocks)},
      {"velocity blocks", to_string(run.summary.velocity_blocks)},
      {"tasks a step",
       fmt::format("{:.0f}", analysis.per_step(static_cast<double>(analysis.work.tasks)))},
      {"work a step", a_step(analysis.work.time)},
      {"critical path a step", a_step(analysis.critical_time)},
      {"GB/s a worker", rate_text(analysis.work)},
      {"idle", percent_text(analysis.idle_share())},
      {"messages hidden", hidden_text(analysis.messages)},
      {"GPU copies hidden", hidden_text(analysis.copies)}};
}

}  // namespace

std::vector<Section> report(const AnalysedRun& analysed) {
  const Analysis& analysis = analysed.analysis;
  return {overview(analysed), by_codelet(analysis),    by_worker(analysis),
          critical(analysis), communication(analysis), what_to_change(analysed)};
}

std::vector<Section> comparison(const std::vector<AnalysedRun>& runs) {
  const AnalysedRun& fastest = *std::ranges::min_element(runs, {}, step_time);
  Section section{"Comparison", {}, {}};
  for (const AnalysedRun& analysed : runs) {
    const auto figures = key_figures(analysed, step_time(fastest));
    for (std::size_t row = 0; row < figures.size(); ++row) {
      if (row == section.table.size()) section.table.push_back({figures[row].first});
      section.table[row].push_back(figures[row].second);
    }
  }
  Section advice = what_to_change(fastest);
  advice.title += " in the fastest, " + fastest.run.folder.string();
  return {section, advice};
}

}  // namespace vlasta::inline analysis
