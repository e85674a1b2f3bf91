#include <cstdlib>
#include <iostream>

#include "solver/cli/command_line.hpp"
#include "solver/cli/commands.hpp"
#include "solver/input_error.hpp"
#include "solver/output/failure.hpp"
#include "solver/run/lone_failure.hpp"
#include "solver/run/signals.hpp"

namespace vlasta {
namespace {

int execute(const Command& command, const World& world) {
  const auto report = [&](const std::exception& error, int status) {
    if (world.is_root()) print_error(error.what());
    return status;
  };
  // Only these two reach every rank. Anything else must stay uncaught, for the handler.
  const LoneFailureHandler handler(world);
  try {
    return command.execute(world);
  } catch (const InputError& error) {
    return report(error, exit_status::bad_input);
  } catch (const SharedFailure& error) {
    return report(error, exit_status::failed);
  }
}

}  // namespace
}  // namespace vlasta

int main(int argc, char** argv) {
  const vlasta::Command command = vlasta::parse_command_line(argc, argv);
  // Before MPI, which is slow to start.
  if (command.catches_signals) vlasta::catch_signals();
  const vlasta::World world;
  const int status = vlasta::execute(command, world);
  // A launcher kills the other ranks as soon as one has ended with a status other than 0.
  std::cout.flush();
  world.barrier();
  // In MPI_Finalize, HDF5 would try again to close a file that could not be written, and crash.
  if (status == vlasta::exit_status::failed) std::_Exit(status);
  return status;
}
