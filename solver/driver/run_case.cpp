#include "solver/driver/run_case.hpp"

#include <fmt/format.h>

#include <optional>
#include <ostream>

#include "solver/analysis/trace/trace_files.hpp"
#include "solver/base/clock.hpp"
#include "solver/base/input_error.hpp"
#include "solver/io/file_names.hpp"
#include "solver/run/report.hpp"
#include "solver/run/resume.hpp"
#include "solver/run/simulation.hpp"
#include "solver/run/stall_watch.hpp"
#include "solver/run/summary.hpp"
#include "solver/run/time_loop.hpp"

namespace vlasta::inline driver {
namespace {

void announce(const Resumption& resumption, std::ostream& out) {
  if (!resumption.checkpoint) {
    out << "There is no checkpoint yet: starting at step 0.\n";
  } else if (resumption.checkpoint->lacks_earlier_rows()) {
    out << fmt::format("The checkpoint came without {}/, so the histories begin at step {}.\n",
                       file_names::checkpoint_rows, resumption.checkpoint->step());
  }
}

void announce_earlier_rows(const Recorder& recorder, std::int64_t last_step, std::ostream& out) {
  const std::int64_t reached = recorder.earlier_rows() - 1;
  if (reached > last_step) {
    out << fmt::format("{} goes on to step {}, past this run's end. It will be kept as {}.\n",
                       file_names::diagnostics, reached, file_names::longer_diagnostics);
  } else if (reached > recorder.first_step()) {
    out << fmt::format("{} stays as it is until this run has reached its last row, at step {}.\n",
                       file_names::diagnostics, reached);
  }
}

}  // namespace

Ending run_case(const World& world, Case& config, const RunRequest& request, Console console) {
  std::ostream& reports = request.reports != nullptr ? *request.reports : console.out;
  const auto now = [origin = world.owns_process() ? 0 : process_seconds()] {
    return process_seconds() - origin;
  };
  std::optional<StallWatch> watch(std::in_place, world, static_cast<double>(points_of(config)));
  RunFolder folder(world, request.folder, request.earlier, config);
  Resumption resumption;
  if (request.earlier == EarlierResults::resume) {
    resumption = plan_resumption(world, config, folder);
    if (resumption.nothing_left) {
      reports << folder.path().string() << " already holds this run, finished.\n";
      return Ending::finished;
    }
    announce(resumption, reports);
  }
  if (resumption.checkpoint) config.keep_choices_of(resumption.checkpoint->arrays());

  Simulation simulation(world, config, request.plugins, request.traced);
  Model& model = simulation.model();
  std::optional<Recorder> recorder;
  const auto open_recorder = [&] {
    on_every_rank(world, [&] {
      recorder.emplace(world, config, model, folder.path(), simulation.plugins());
    });
  };
  if (resumption.checkpoint) {
    folder.enter();
    open_recorder();
    recorder->restore(*resumption.checkpoint);
    resumption.checkpoint.reset();
    if (model.is_within_step() && recorder->first_step() == config.time.steps) {
      throw InputError(fmt::format(
          "{}: time.steps is {}, but the checkpoint is already within the step after it; raise it",
          config.file, config.time.steps));
    }
  } else {
    model.start();
    on_root(world, [&] { config.check_soundness(); });
  }
  simulation.prepare_snapshots();
  wait_for_model(model, &Model::drain, recorder ? recorder->first_step() : 0).share(world);
  const double startup_seconds = now();

  // Only now has all the input proved good.
  request.on_start();
  if (const auto kept = folder.begin())
    reports << "The config.toml that you had edited is kept as " << *kept << ".\n";
  request.on_folder(folder.path());
  if (!recorder) open_recorder();
  announce_earlier_rows(*recorder, config.time.steps, reports);
  reports << opening_report(config, simulation.choices(), world.size(), shown_path(folder.path()),
                            recorder->first_step())
          << std::flush;

  watch->note_progress(recorder->first_step());
  const Surroundings surroundings{console, [&](std::int64_t step) { watch->note_progress(step); },
                                  now, request.is_asked_to_stop};
  const Summary summary{.outcome = run_time_loop(world, config, model, *recorder, surroundings),
                        .choices = simulation.choices(),
                        .activity = sum_over_ranks(world, simulation.activity()),
                        .ranks = world.size(),
                        .startup_seconds = startup_seconds};
  watch.reset();
  const auto save_summary = [&] { write_summary(folder.path() / file_names::summary, summary); };
  if (summary.outcome.ending == Ending::failed) {
    if (world.is_root()) DeferredFailure().attempt(save_summary);
    throw SharedFailure(summary.outcome.failure);
  }
  on_root(world, save_summary);
  const std::vector<Balance> balances = model.balances();
  const std::vector<CaseNote> notes = model.closing_notes();
  if (request.traced) {
    const Trace trace = simulation.collect_trace();
    on_root(world, [&] { write_trace(trace, folder.path()); });
    simulation.stop_and_write_paje(folder.path() / file_names::paje);
    if (const std::string reason = why_no_paje(world.size()); !reason.empty())
      reports << fmt::format("There is no {}: {}.\n", file_names::paje, reason);
  }
  reports << closing_report(config, summary, recorder->diagnostics(), balances, notes,
                            shown_path(folder.path()));
  return summary.outcome.ending;
}

}  // namespace vlasta::inline driver
