#pragma once

#include <cstdint>

struct _starpu_data_state;  // NOLINT(bugprone-reserved-identifier)

namespace vlasta {

/// Orders the tasks on some buffers that never leave the host. StarPU spends microseconds on each
/// buffer of each task, which for thousands of tiles outweighs a small sweep. So it sees one handle
/// for them all: tasks read it for as long as they share no buffer, and a fence that writes it ends
/// each such phase. A sweep shares a tile with every sweep of the pass before, so it loses nothing.
class Phases {
 public:
  Phases();
  ~Phases();
  Phases(const Phases&) = delete;
  Phases& operator=(const Phases&) = delete;

  _starpu_data_state* handle() const { return handle_; }
  std::int64_t current() const { return current_; }
  void submit_fence();
  /// Waits for the tasks so far.
  void wait();

 private:
  _starpu_data_state* handle_ = nullptr;
  std::int64_t current_ = 1;
};

}  // namespace vlasta
