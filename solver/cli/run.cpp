#include <unistd.h>

#include <iostream>

#include "solver/cli/commands.hpp"
#include "solver/config/toml.hpp"
#include "solver/output/failure.hpp"
#include "solver/run/run_case.hpp"

namespace vlasta {
namespace {

Config load_on_every_rank(const World& world, const RunOptions& options) {
  std::vector<std::string> overrides = options.input.overrides;
  if (!options.scheduler.empty()) {
    overrides.push_back("runtime.scheduler=" + format_text(options.scheduler));
  }
  // Rank 0 alone reads the file, so all run the same case even if it is edited meanwhile.
  Config config;
  on_root(world, [&] { config = load_config(options.input.file, overrides); });
  const std::string resolved = world.broadcast(config.resolved_toml);
  on_every_rank(world, [&] {
    if (!world.is_root()) config = parse_config(resolved, options.input.file);
  });
  config.resolved_toml = resolved;
  return config;
}

EarlierResults earlier_results(const RunOptions& options) {
  if (options.resume) return EarlierResults::resume;
  return options.overwrite ? EarlierResults::overwrite : EarlierResults::refuse;
}

}  // namespace

int run_command(const World& world, const RunOptions& options) {
  const Config config = load_on_every_rank(world, options);
  std::ostream nowhere(nullptr);
  // mpirun gives its ranks a terminal even when its own output goes to a log.
  const bool is_terminal = world.communicator() == MPI_COMM_NULL && isatty(STDOUT_FILENO) == 1;
  const Ending ending =
      run_case(world, config, {options.output, earlier_results(options), options.trace},
               {world.is_root() ? std::cout : nowhere, is_terminal});
  return ending == Ending::finished ? exit_status::done : exit_status::stopped;
}

}  // namespace vlasta
