#include "solver/base/clock.hpp"

#include <fmt/format.h>

#include <chrono>
#include <ctime>

namespace vlasta::inline base {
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

}  // namespace vlasta::inline base
