#pragma once

#include <map>
#include <mutex>
#include <string>

namespace vlasta::inline runtime {

/// Tells whether some threads have had to wait for their cores, by the kernel's own account.
class CoreWatch {
 public:
  void add_this_thread();
  /// Of the time that they could have run since, the share in which other processes ran instead.
  double wait_share() const;

 private:
  /// In nanoseconds.
  struct Times {
    double running = 0;
    double waiting = 0;
  };

  static Times times_of(const std::string& thread);
  static double process_time();

  std::mutex mutex_;
  std::map<std::string, Times> first_times_;
  double first_process_time_ = 0;
};

}  // namespace vlasta::inline runtime
