#include "runtime/core_watch.hpp"

#include <unistd.h>
#include <algorithm>
#include <ctime>
#include <fstream>

namespace vlasta::inline runtime {

CoreWatch::Times CoreWatch::times_of(const std::string& thread) {
  Times times;
  std::ifstream("/proc/self/task/" + thread + "/schedstat") >> times.running >> times.waiting;
  return times;
}

double CoreWatch::process_time() {
  return 1e9 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void CoreWatch::add_this_thread() {
  const std::string thread = std::to_string(gettid());
  const std::scoped_lock lock(mutex_);
  first_times_[thread] = times_of(thread);
  first_process_time_ = process_time();
}

double CoreWatch::wait_share() const {
  Times sum;
  for (const auto& [thread, first] : first_times_) {
    const Times now = times_of(thread);
    sum.running += now.running - first.running;
    sum.waiting += now.waiting - first.waiting;
  }
  // They also wait for our own threads, which submit tasks, send messages and write files.
  const double for_own = std::max(0.0, process_time() - first_process_time_ - sum.running);
  return sum.waiting > for_own ? (sum.waiting - for_own) / (sum.running + sum.waiting) : 0;
}

}  // namespace vlasta::inline runtime
