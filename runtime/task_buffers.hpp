#pragma once

#include <starpu.h>

#include <vector>

#include "runtime/task.hpp"

namespace vlasta::inline runtime {

/// Tells StarPU of a task's buffers, and later finds them among what StarPU hands over.
class TaskBuffers {
 public:
  /// Submits the fences that must come before the task. Constants that `stay_on_host` need no
  /// handle.
  TaskBuffers(const std::vector<Task::Use>& uses, starpu_task& task, bool stay_on_host);

  /// One for each use, in order.
  Replica* replicas(Replica* from_starpu);

 private:
  struct OnHost {
    starpu_vector_interface vector{};
    std::shared_ptr<HostMemory> constant;  ///< Its buffer may end before the task.
  };

  std::vector<OnHost> on_host_;    ///< Those that StarPU does not see.
  std::vector<Replica> replicas_;  ///< Null for the others.
};

}  // namespace vlasta::inline runtime
