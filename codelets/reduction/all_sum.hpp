#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "runtime/runtime.hpp"

namespace vlasta {

/// Sums arrays that the tasks of all ranks write, in a fixed order, and gives every rank the
/// result.
class AllSum {
 public:
  /// This rank writes `parts` arrays, perhaps none. The entry `minimum_at` takes their least value.
  AllSum(Runtime& runtime, int parts, std::size_t size, std::int64_t minimum_at = -1);

  Buffer& part(int index) { return parts_[index]; }
  /// Every rank calls it, after submitting the tasks that write its parts.
  void submit(const TaskOptions& options);
  Buffer& sum() { return *sum_; }

 private:
  Runtime& runtime_;
  std::int64_t minimum_at_;
  std::deque<Buffer> parts_;
  std::deque<Buffer> received_;
  std::deque<Buffer> sums_;
  Buffer* sum_ = nullptr;
};

}  // namespace vlasta
