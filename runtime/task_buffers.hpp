#pragma once

#include <starpu.h>

#include <vector>

#include "runtime/task.hpp"

namespace vlasta::inline runtime {

/// Tells StarPU of a task's buffers, and later finds them among what StarPU hands over.
class TaskBuffers {
 public:
  /// Submits the fences that must come before the task.
  TaskBuffers(const std::vector<Task::Use>& uses, starpu_task& task);

  /// One for each use, in order.
  Replica* replicas(Replica* from_starpu);

 private:
  std::vector<starpu_vector_interface> on_host_;  ///< Those that phases order.
  std::vector<Replica> replicas_;                 ///< Null for the others.
};

}  // namespace vlasta::inline runtime
