#include "solver/run/stall_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <utility>

#include "solver/base/clock.hpp"
#include "solver/base/text.hpp"

namespace vlasta::inline run {
namespace {

constexpr double least_patience = 30;
constexpr double patience_a_point = 200e-9;
constexpr int patience_in_usual_waits = 5;

}  // namespace

StallNotices::StallNotices(double points_a_rank)
    : patience_(
          static_cast<std::int64_t>(std::max(least_patience, patience_a_point * points_a_rank))) {}

void StallNotices::note_progress(std::int64_t step) {
  step_.store(step, std::memory_order_relaxed);
  advances_.fetch_add(1, std::memory_order_relaxed);
}

std::optional<std::string> StallNotices::tick() {
  const std::int64_t advances = advances_;
  if (std::exchange(advances_seen_, advances) != advances) {
    const std::int64_t waited = std::exchange(seconds_still_, 0);
    patience_ = std::max(patience_, patience_in_usual_waits * waited);
    if (std::exchange(seconds_told_, 0) == 0) return std::nullopt;
    return fmt::format("the run goes on after {}", format_duration(static_cast<double>(waited)));
  }
  if (++seconds_still_ < std::max(patience_, 2 * seconds_told_)) return std::nullopt;
  seconds_told_ = seconds_still_;
  return fmt::format(
      "no progress for {}, {}. It is still waiting; check for a link that is down, a rank that is "
      "stopped, or a disk that does not answer",
      format_duration(static_cast<double>(seconds_still_)),
      advances == 0 ? "while starting up" : fmt::format("after step {}", step_.load()));
}

StallWatch::StallWatch(const World& world, double points) : notices_(points / world.size()) {
  // Two speak, since one of them may be the rank that is stopped or cut off.
  if (!world.is_root() && world.rank() != world.size() - 1) return;
  const std::string label =
      world.size() == 1 ? "warning: " : fmt::format("warning: on rank {}: ", world.rank());
  thread_ = std::jthread([this, label](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    const auto is_ended = [&] { return stop.stop_requested(); };
    while (!sleeper.wait_for(lock, stop, std::chrono::seconds(1), is_ended)) {
      if (const auto notice = notices_.tick()) std::cerr << "\n" + label + *notice + "\n";
    }
  });
}

}  // namespace vlasta::inline run
