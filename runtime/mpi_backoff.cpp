// Linked into programs only: in a library, it would take an MPI symbol from its user.

#include <mpi.h>

#include "runtime/backoff.hpp"
#include "runtime/shortcuts.hpp"

/// StarPU-MPI's thread polls with this call, and offers no hook, so it is wrapped through MPI's
/// profiling interface. A thread that sleeps is woken at once beside a busy worker; one that yields
/// waits for milliseconds, and one that spins halves the worker's speed.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  constexpr int tests_between_sleeps = 64;
  thread_local vlasta::Backoff backoff(50, 400);
  thread_local int misses = 0;
  static const bool sleeps = vlasta::takes_shortcut("mpi_sleep");
  const double start = vlasta::now_in_microseconds();
  const int result = PMPI_Test(request, flag, status);
  // A call that takes long has moved a piece of some message.
  if (*flag != 0 || vlasta::now_in_microseconds() - start > 3) {
    backoff.found_work();
  } else if (sleeps && ++misses % tests_between_sleeps == 0) {
    misses = 0;
    backoff.found_nothing();
  }
  return result;
}
