#include <cmath>
#include <iostream>

#include "solver/cli/commands.hpp"
#include "solver/cli/load_case.hpp"
#include "solver/input_error.hpp"
#include "solver/tune/tune_case.hpp"

namespace vlasta {

int tune_command(const World& world, const TuneOptions& options) {
  if (!std::isfinite(options.budget_seconds) || options.budget_seconds <= 0) {
    throw InputError("--budget: expected a positive number of seconds, such as 60");
  }
  tune_case(world, load_on_every_rank(world, options.input), options.file, options.budget_seconds,
            std::cout);
  return exit_status::done;
}

}  // namespace vlasta
