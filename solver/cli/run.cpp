#include <unistd.h>

#include <iostream>

#include "solver/cli/commands.hpp"
#include "solver/cli/launch.hpp"
#include "solver/cli/signals.hpp"
#include "solver/config/toml.hpp"
#include "solver/driver/load_case.hpp"
#include "solver/driver/lone_failure.hpp"
#include "solver/driver/run_case.hpp"

namespace vlasta::inline cli {
namespace {

CaseOptions with_scheduler(const RunOptions& options) {
  CaseOptions input = options.input;
  if (!options.scheduler.empty()) {
    input.overrides.push_back("runtime.scheduler=" + format_text(options.scheduler));
  }
  return input;
}

EarlierResults earlier_results(const RunOptions& options) {
  if (options.resume) return EarlierResults::resume;
  return options.overwrite ? EarlierResults::overwrite : EarlierResults::refuse;
}

}  // namespace

int run_command(const World& world, const RunOptions& options, const PluginMakers& plugins) {
  require_joined_ranks(world);
  const auto config =
      load_on_every_rank(world, with_scheduler(options), options.resume ? options.output : "");
  std::ostream nowhere(nullptr);
  // mpirun gives its ranks a terminal even when its own output goes to a log.
  const bool is_terminal = world.communicator() == MPI_COMM_NULL && isatty(STDOUT_FILENO) == 1;
  refuse_on_lack_of_memory(true);
  const RunRequest request{options.output,     earlier_results(options),
                           options.trace,      plugins,
                           stop_was_signalled, [] { refuse_on_lack_of_memory(false); }};
  const Ending ending =
      run_case(world, *config, request, {world.is_root() ? std::cout : nowhere, is_terminal});
  return ending == Ending::finished ? exit_status::done : exit_status::stopped;
}

}  // namespace vlasta::inline cli
