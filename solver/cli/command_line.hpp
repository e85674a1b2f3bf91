#pragma once

#include <functional>

#include "solver/models/plugin.hpp"

namespace vlasta::inline cli {

/// What the user asked for, ready to be carried out by every rank.
struct Command {
  std::function<int(const World&, const PluginMakers&)> execute;  ///< Returns the exit status.
  bool catches_signals = false;
};

/// Prints nothing: help and usage errors are commands too, so that one rank alone reports them.
Command parse_command_line(int argc, const char* const* argv);

}  // namespace vlasta::inline cli
