#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace vlasta::inline runtime {

/// What a rank would hold, and what it would do.
struct Usage {
  double host_bytes = 0;
  double tile_bytes = 0;          ///< Of the buffers that share their memory,
  double small_bytes = 0;         ///< and of the others.
  double buffers = 0;             ///< Those that StarPU keeps track of.
  double largest_task_bytes = 0;  ///< The tiles that one task holds.
  double spare_bytes = 0;         ///< For each GPU.
  double cpu_scratch_bytes = 0;   ///< For each worker.
  double gpu_scratch_bytes = 0;
  double memory_traffic_bytes = 0;
  double sent_bytes = 0;
  std::map<int, double> sent_to;  ///< The same, by rank.
  double tasks = 0;
  bool needs_cpu = false;  ///< Whether a task has no CUDA variant.

  /// With what StarPU keeps on each buffer.
  double held_bytes() const { return host_bytes + 9000 * buffers; }
};

/// While one lives, this thread's buffers take no memory and read as zeros, and a Runtime counts
/// tasks and messages instead of starting workers.
class DryRun {
 public:
  /// Throws std::bad_alloc as soon as more would be held, which keeps a hopeless case quick.
  explicit DryRun(double most_bytes);
  ~DryRun();
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;

  /// Null outside a dry run.
  static DryRun* current();

  /// Changes one of the amounts held. `usage` keeps its peak.
  void hold(double Usage::*amount, double change);

  Usage usage;

 private:
  double most_bytes_;
  Usage held_;
};

}  // namespace vlasta::inline runtime
