#include "solver/run/clock.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <ctime>

namespace vlasta {
namespace {

const auto loaded_at = std::chrono::steady_clock::now();

/// Before any of our code runs, this thread loads the libraries: its CPU time is wall time. That of
/// the process is not, where a BLAS has started threads that spin.
const double loading_seconds = [] {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}();

}  // namespace

double process_seconds() {
  return loading_seconds +
         std::chrono::duration<double>(std::chrono::steady_clock::now() - loaded_at).count();
}

std::string format_duration(double seconds) {
  // The limits are where three digits would round up to the next unit.
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 60) return fmt::format("{:.3g} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace vlasta
