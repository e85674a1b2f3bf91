#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "runtime/buffer.hpp"

namespace vlasta::inline runtime {

/// Orders the tasks on some buffers that never leave the host. StarPU spends microseconds on each
/// buffer of each task, which for thousands of tiles outweighs a small sweep. So it sees one handle
/// for them all: tasks read it for as long as they share no buffer, and a fence that writes it ends
/// each such phase. A sweep shares a tile with every sweep of the pass before, so it loses nothing.
/// Tasks that follow each other on one strip are chained by a handle of that strip instead.
class Phases {
 public:
  Phases();
  ~Phases();
  Phases(const Phases&) = delete;
  Phases& operator=(const Phases&) = delete;

  /// For a task on these buffers: submits any fence that must come first, and returns the handle
  /// that it must write, if there is one.
  _starpu_data_state* admit(std::span<Buffer* const> strip);
  /// Every task reads it.
  _starpu_data_state* handle() const { return handle_; }
  /// Waits for the tasks so far.
  void wait();

 private:
  void submit_fence();

  _starpu_data_state* handle_ = nullptr;
  std::int64_t current_ = 1;
  bool has_chains_ = false;
  std::map<std::pair<const Buffer*, const Buffer*>, _starpu_data_state*> chains_;
};

}  // namespace vlasta::inline runtime
