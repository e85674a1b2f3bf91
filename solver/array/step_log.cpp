#include "solver/array/step_log.hpp"

#include <utility>

namespace vlasta::inline array {

StepLog::StepLog(std::size_t entry_size, int entries_a_page, Reader reader)
    : entry_size_(entry_size),
      entries_a_page_(entries_a_page),
      reader_(std::move(reader)),
      pages_{Buffer(entry_size * entries_a_page), Buffer(entry_size * entries_a_page)} {}

StepLog::Slot StepLog::next_slot() {
  if (entries_[current_] == entries_a_page_) turn_page();
  return {pages_[current_], entries_[current_]++ * entry_size_};
}

void StepLog::flush() {
  turn_page();
  turn_page();
}

void StepLog::turn_page() {
  current_ = 1 - current_;
  const int entries = std::exchange(entries_[current_], 0);
  if (entries == 0) return;
  const HostView<const double> page = pages_[current_].read();
  for (int entry = 0; entry < entries; ++entry)
    reader_(page.subspan(entry * entry_size_, entry_size_));
}

}  // namespace vlasta::inline array
