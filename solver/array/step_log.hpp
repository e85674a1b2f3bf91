#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>

#include "runtime/buffer.hpp"

namespace vlasta::inline array {

/// Where tasks write a few numbers a step. It has two pages, and reads one back before writing it
/// again. That spares a GPU a copy at every step, and keeps submission at most two pages ahead.
class StepLog {
 public:
  using Reader = std::function<void(std::span<const double>)>;
  struct Slot {
    Buffer& page;
    std::size_t at;
  };

  /// `reader` gets each entry, in order.
  StepLog(std::size_t entry_size, int entries_a_page, Reader reader);

  Slot next_slot();
  /// Waits for, and reads, every entry so far.
  void flush();

 private:
  void turn_page();

  std::size_t entry_size_;
  int entries_a_page_;
  Reader reader_;
  std::array<Buffer, 2> pages_;
  std::array<int, 2> entries_{};
  int current_ = 0;
};

}  // namespace vlasta::inline array
