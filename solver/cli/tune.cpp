#include <cmath>
#include <iostream>

#include "solver/analysis/tune/tune_case.hpp"
#include "solver/base/input_error.hpp"
#include "solver/cli/commands.hpp"
#include "solver/cli/launch.hpp"
#include "solver/driver/load_case.hpp"

namespace vlasta::inline cli {

int tune_command(const World& world, const TuneOptions& options, const PluginMakers& plugins) {
  require_joined_ranks(world);
  if (!std::isfinite(options.budget_seconds) || options.budget_seconds <= 0) {
    throw InputError("--budget: expected a positive number of seconds, such as 60");
  }
  tune_case(world, *load_on_every_rank(world, options.input), plugins, options.file,
            options.budget_seconds, std::cout);
  return exit_status::done;
}

}  // namespace vlasta::inline cli
