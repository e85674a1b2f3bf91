#pragma once

#include "solver/models/plugin.hpp"

namespace vlasta::inline cli {

/// All of the `vlasta` command, with these plugins and any models added to the registry. It takes
/// over the process: MPI, signals and the working folder. Returns the exit status.
int run_program(int argc, const char* const* argv, PluginMakers plugins = {});

}  // namespace vlasta::inline cli
