#include "solver/run/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "solver/base/clock.hpp"
#include "solver/base/text.hpp"

namespace vlasta::inline run {
namespace {

constexpr int bar_width = 16;
constexpr double redraw_seconds = 0.1;
constexpr double shortest_log_gap = 1;
constexpr double longest_log_gap = 60;
constexpr const char* erase_line = "\r\x1b[K";
/// A line that wrapped in a narrow window could not be redrawn.
constexpr const char* wrapping_off = "\x1b[?7l";
constexpr const char* wrapping_on = "\x1b[?7h";

}  // namespace

Progress::Progress(Console console, TimeConfig time, std::int64_t first_step, double now)
    : console_(console), time_(time), first_step_(first_step), began_(now) {
  next_report_ = console.is_terminal ? now : now + shortest_log_gap;
}

Progress::~Progress() {
  if (console_.is_terminal) console_.out << erase_line << std::flush;
}

void Progress::update(std::int64_t step, double now) {
  if (now < next_report_ || step <= first_step_) return;
  const double elapsed = now - began_;
  if (console_.is_terminal) {
    const std::string done(bar_width * step / time_.steps, '#');
    console_.out << fmt::format("{}{}[{:.<{}}] {}{}", erase_line, wrapping_off, done, bar_width,
                                describe(step, elapsed), wrapping_on);
    next_report_ = now + redraw_seconds;
  } else {
    console_.out << describe(step, elapsed) << '\n';
    next_report_ = now + std::clamp(elapsed / 2, shortest_log_gap, longest_log_gap);
  }
  console_.out.flush();
}

void Progress::say(const std::string& text) {
  console_.out << (console_.is_terminal ? erase_line : "") << text << '\n' << std::flush;
}

std::string Progress::describe(std::int64_t step, double elapsed) const {
  const double pace = elapsed / static_cast<double>(step - first_step_);
  return fmt::format("step {}/{}, t = {:.6g}, {} a step, {} left", step, time_.steps,
                     static_cast<double>(step) * time_.dt, format_duration(pace),
                     format_duration(pace * static_cast<double>(time_.steps - step)));
}

}  // namespace vlasta::inline run
