#include <unistd.h>

#include <iostream>

#include "solver/cli/commands.hpp"
#include "solver/cli/load_case.hpp"
#include "solver/config/toml.hpp"
#include "solver/run/run_case.hpp"

namespace vlasta {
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

int run_command(const World& world, const RunOptions& options) {
  const Config config =
      load_on_every_rank(world, with_scheduler(options), options.resume ? options.output : "");
  std::ostream nowhere(nullptr);
  // mpirun gives its ranks a terminal even when its own output goes to a log.
  const bool is_terminal = world.communicator() == MPI_COMM_NULL && isatty(STDOUT_FILENO) == 1;
  const Ending ending =
      run_case(world, config, {options.output, earlier_results(options), options.trace},
               {world.is_root() ? std::cout : nowhere, is_terminal});
  return ending == Ending::finished ? exit_status::done : exit_status::stopped;
}

}  // namespace vlasta
