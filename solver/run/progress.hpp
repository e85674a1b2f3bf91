#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "solver/config/config.hpp"

namespace vlasta::inline run {

/// Where a run talks to its user.
struct Console {
  std::ostream& out;
  bool is_terminal = false;
};

/// A bar that is redrawn on a terminal; in a log, lines that come ever more rarely.
class Progress {
 public:
  Progress(Console console, TimeConfig time, std::int64_t first_step, double now);
  ~Progress();

  /// Cheap enough for every step.
  void update(std::int64_t step, double now);
  /// Prints a line of its own.
  void say(const std::string& text);

 private:
  std::string describe(std::int64_t step, double elapsed) const;

  Console console_;
  TimeConfig time_;
  std::int64_t first_step_;
  double began_;
  double next_report_ = 0;
};

}  // namespace vlasta::inline run
