#pragma once

#include <utility>

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include "runtime/world.hpp"

namespace vlasta::inline io {

/// Runs jobs in order, beside the steps. Every rank posts the same collective ones.
class WriterThread {
 public:
  /// Gets the thread's own World. Once one has thrown, the rest are dropped.
  using Job = std::function<void(const World&)>;

  /// Collective.
  explicit WriterThread(const World& world);
  /// Drops the jobs that have not begun.
  ~WriterThread();

  /// Waits only while the jobs before it hold too many `bytes`.
  void post(Job job, std::size_t bytes = 0);
  /// Whether a job has thrown a SharedFailure. Anything else is thrown here, on this rank alone.
  bool has_failed();
  /// Waits for all jobs, and throws what one of them threw.
  void wait();
  /// HDF5 serves one thread at a time, so either thread holds this around its calls.
  std::unique_lock<std::mutex> take_turn();
  /// Whether that would have to wait just now.
  bool is_in_its_turn() { return !std::unique_lock(turn_, std::try_to_lock); }

 private:
  void work();

  World world_;
  std::mutex next_turn_;
  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::pair<Job, std::size_t>> jobs_;
  std::size_t held_bytes_ = 0;  ///< Above 0 while any job is queued or running.
  std::exception_ptr failure_;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace vlasta::inline io
