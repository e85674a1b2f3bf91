#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "runtime/policies.hpp"
#include "solver/cli/commands.hpp"
#include "solver/run/simulation.hpp"

namespace vlasta::inline cli {

void info_command() {
  std::cout << "Vlasta " VLASTA_VERSION "\n"
            << describe_machine() << fmt::format("Policies: {}\n", fmt::join(policy_names(), ", "));
}

}  // namespace vlasta::inline cli
