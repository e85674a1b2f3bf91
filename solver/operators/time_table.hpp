#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>

#include "runtime/buffer.hpp"

namespace vlasta::inline operators {

/// Values that the host works out for a given time, for tasks to read.
class TimeTable {
 public:
  using Fill = std::function<void(double time, std::span<double> values)>;

  /// A function of position and time, on the nodes of space.
  struct Function {
    Fill fill;  ///< Empty for none.
    bool varies = false;
  };

  TimeTable(std::size_t size, Function function);

  /// For tasks that are submitted before the next call.
  Buffer& at(double time);

 private:
  Fill fill_;
  std::deque<Buffer> buffers_;
  std::size_t current_ = 0;
  std::optional<double> time_;
};

}  // namespace vlasta::inline operators
