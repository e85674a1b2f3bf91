#include "solver/cli/program.hpp"

#include <cstdlib>
#include <iostream>

#include "runtime/machine.hpp"
#include "solver/analysis/pca/pca.hpp"
#include "solver/base/failure.hpp"
#include "solver/base/input_error.hpp"
#include "solver/cli/command_line.hpp"
#include "solver/cli/commands.hpp"
#include "solver/cli/signals.hpp"
#include "solver/driver/lone_failure.hpp"
#include "solver/io/hdf5.hpp"

namespace vlasta::inline cli {
namespace {

/// Even reading a config may call the BLAS.
void require_room_for_blas() {
  if (address_space_left() >= 1.25 * blas_buffer_bytes) return;
  print_error("not enough memory: the libraries alone all but fill ulimit -v; raise that limit");
  // The exit handlers would wait for a BLAS thread that is still trying to map its buffer.
  std::_Exit(exit_status::bad_input);
}

int execute(const Command& command, const World& world, const PluginMakers& plugins) {
  const auto report = [&](const std::exception& error, int status) {
    if (world.is_root()) print_error(error.what());
    return status;
  };
  // Only these two reach every rank. Anything else must stay uncaught, for the handler.
  const LoneFailureHandler handler(world);
  try {
    return command.execute(world, plugins);
  } catch (const InputError& error) {
    return report(error, exit_status::bad_input);
  } catch (const SharedFailure& error) {
    return report(error, exit_status::failed);
  }
}

}  // namespace

int run_program(int argc, const char* const* argv, PluginMakers plugins) {
  plugins.push_back(pca_maker());
  const Command command = parse_command_line(argc, argv);
  require_room_for_blas();
  // Before MPI, which is slow to start.
  if (command.catches_signals) catch_signals();
  hdf5::start();
  const World world;
  const int status = execute(command, world, plugins);
  // A launcher kills the other ranks as soon as one has ended with a status other than 0.
  std::cout.flush();
  world.barrier();
  return status;
}

}  // namespace vlasta::inline cli
