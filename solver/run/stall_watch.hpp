#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "runtime/world.hpp"

namespace vlasta::inline run {

/// Decides when to tell the user that a run stands still.
class StallNotices {
 public:
  /// The more points a rank has, the longer its first steps may take.
  explicit StallNotices(double points_a_rank);

  /// For the main thread, each time that it gets on.
  void note_progress(std::int64_t step);
  /// For another thread, once a second. Counting calls leaves out the time that a whole job was
  /// suspended.
  std::optional<std::string> tick();

 private:
  std::atomic<std::int64_t> advances_ = 0;
  std::atomic<std::int64_t> step_ = 0;
  std::int64_t advances_seen_ = 0;
  std::int64_t patience_;
  std::int64_t seconds_still_ = 0;
  std::int64_t seconds_told_ = 0;
};

/// A thread that prints those notices, since the main one is then waiting inside a library.
class StallWatch {
 public:
  StallWatch(const World& world, double points);

  void note_progress(std::int64_t step) { notices_.note_progress(step); }

 private:
  StallNotices notices_;
  std::jthread thread_;
};

}  // namespace vlasta::inline run
