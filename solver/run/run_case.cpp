#include "solver/run/run_case.hpp"

#include <optional>
#include <ostream>

#include "solver/models/model_kind.hpp"
#include "solver/models/simulation.hpp"
#include "solver/models/task_model.hpp"
#include "solver/output/file_names.hpp"
#include "solver/run/clock.hpp"
#include "solver/run/report.hpp"
#include "solver/run/resume.hpp"
#include "solver/run/summary.hpp"
#include "solver/run/time_loop.hpp"
#include "solver/trace/trace_files.hpp"

namespace vlasta {

Ending run_case(const World& world, const Config& asked, const RunRequest& request,
                Console console) {
  Config config = asked;
  RunFolder folder(world, request.folder, request.earlier);
  Resumption resumption;
  if (request.earlier == EarlierResults::resume) {
    resumption = plan_resumption(world, config, folder);
    if (resumption.nothing_left) {
      console.out << folder.path().string() << " already holds this run, finished.\n";
      return Ending::finished;
    }
    if (!resumption.checkpoint) console.out << "There is no checkpoint yet: starting at step 0.\n";
  }
  if (resumption.checkpoint)
    kind_of(config).keep_defaults_of(resumption.checkpoint->arrays(), config);

  Simulation simulation(world, config, request.traced);
  Model& model = simulation.model();
  std::optional<Pca> pca;
  std::optional<Recorder> recorder;
  const auto open_recorder = [&] {
    on_every_rank(world, [&] {
      if (config.pca.is_on())
        pca.emplace(simulation.context(), simulation.task_model(), folder.path());
      recorder.emplace(world, config, model, folder.path(), pca ? &*pca : nullptr);
    });
  };
  if (resumption.checkpoint) {
    open_recorder();
    recorder->restore(*resumption.checkpoint);
    resumption.checkpoint.reset();
  } else {
    model.start();
    on_root(world, [&] { kind_of(config).check_soundness(config); });
  }
  wait_for_model(model, &Model::drain, recorder ? recorder->first_step() : 0).share(world);
  const double startup_seconds = process_seconds();

  // Only now has all the input proved good.
  folder.begin(config);
  if (!recorder) open_recorder();
  console.out << opening_report(config, simulation.choices(), world.size(), folder.path(),
                                recorder->first_step())
              << std::flush;

  const Summary summary{.outcome = run_time_loop(world, config.time, model, *recorder, console),
                        .choices = simulation.choices(),
                        .activity = sum_over_ranks(world, simulation.activity()),
                        .ranks = world.size(),
                        .startup_seconds = startup_seconds};
  const auto save_summary = [&] { write_summary(folder.path() / file_names::summary, summary); };
  if (summary.outcome.ending == Ending::failed) {
    if (world.is_root()) DeferredFailure().attempt(save_summary);
    throw SharedFailure(summary.outcome.failure);
  }
  on_root(world, save_summary);
  if (request.traced) {
    const Trace trace = simulation.collect_trace();
    on_root(world, [&] { write_trace(trace, folder.path()); });
    pca.reset();
    simulation.stop_and_write_paje(folder.path() / file_names::paje);
  }
  console.out << closing_report(config, summary, recorder->diagnostics(), folder.path());
  return summary.outcome.ending;
}

}  // namespace vlasta
