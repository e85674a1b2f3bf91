#include "solver/cli/signals.hpp"

#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace vlasta::inline cli {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_signals() {
  signalled = false;
  // A second signal does no more than the first: schedulers and `timeout` send theirs twice.
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int stop : {SIGTERM, SIGINT, SIGUSR1}) sigaction(stop, &action, nullptr);
  for (const int stop : {SIGHUP, SIGXCPU, SIGUSR2}) {
    // Whoever ignored it, as nohup does, wants the run to go on.
    struct sigaction earlier {};
    sigaction(stop, nullptr, &earlier);
    if (earlier.sa_handler != SIG_IGN) sigaction(stop, &action, nullptr);
  }
  // UCX takes SIGHUP for its debugging as it loads. If MPI has linked it, that is past and
  // undone, and it would only warn of the variable.
  if (dlopen("libucs.so.0", RTLD_LAZY | RTLD_NOLOAD) == nullptr) setenv("UCX_DEBUG_SIGNO", "0", 0);
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_IGN);
}

bool stop_was_signalled() { return signalled; }

}  // namespace vlasta::inline cli
