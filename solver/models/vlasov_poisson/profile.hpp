#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "runtime/buffer.hpp"

namespace vlasta {

/// Values that the host works out for a given time, for tasks to read.
class Profile {
 public:
  using Fill = std::function<void(double time, std::span<double> values)>;
  /// So many times may be in use at once before the host waits for the tasks.
  static constexpr int times_in_flight = 4;

  Profile(std::size_t size, bool varies, Fill fill);

  /// For tasks that are submitted before the next call.
  Buffer& at(double time);

 private:
  Fill fill_;
  std::deque<Buffer> buffers_;
  std::size_t current_ = 0;
  std::optional<double> time_;
};

}  // namespace vlasta
