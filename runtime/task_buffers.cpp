#include "runtime/task_buffers.hpp"

#include <algorithm>
#include <cstdlib>

#include "runtime/phases.hpp"

namespace vlasta::inline runtime {
namespace {

starpu_data_access_mode starpu_mode(Mode mode) {
  if (mode == Mode::read) return STARPU_R;
  return mode == Mode::write ? STARPU_W : STARPU_RW;
}

void attach(starpu_task& task, const std::vector<starpu_data_descr>& data) {
  task.nbuffers = static_cast<int>(data.size());
  if (data.size() > STARPU_NMAXBUFS) {
    // StarPU frees these with the task.
    task.dyn_handles =
        static_cast<starpu_data_handle_t*>(std::calloc(data.size(), sizeof(starpu_data_handle_t)));
    task.dyn_modes = static_cast<starpu_data_access_mode*>(
        std::calloc(data.size(), sizeof(starpu_data_access_mode)));
  }
  for (std::size_t index = 0; index < data.size(); ++index) {
    STARPU_TASK_SET_HANDLE(&task, data[index].handle, index);
    STARPU_TASK_SET_MODE(&task, data[index].mode, index);
  }
}

}  // namespace

TaskBuffers::TaskBuffers(const std::vector<Task::Use>& uses, starpu_task& task) {
  // A task on a small grid takes no longer than a few dozen allocations.
  thread_local std::vector<starpu_data_descr> data;
  thread_local Buffers strip;
  data.clear();
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const auto [buffer, mode] = uses[index];
    if (!buffer->memory_->phases_) {
      data.push_back({buffer->handle_, starpu_mode(mode)});
      continue;
    }
    on_host_.reserve(uses.size());
    replicas_.resize(uses.size());
    starpu_vector_interface& vector = on_host_.emplace_back();
    vector.ptr = reinterpret_cast<std::uintptr_t>(buffer->values().data());
    vector.nx = static_cast<decltype(vector.nx)>(buffer->size());
    replicas_[index] = &vector;
  }
  const Phases* last = nullptr;
  for (const Task::Use& use : uses) {
    Phases* phases = use.buffer->memory_->phases_.get();
    if (phases == nullptr || std::exchange(last, phases) == phases ||
        std::ranges::count(data, phases->handle(), &starpu_data_descr::handle) > 0)
      continue;
    strip.clear();
    for (const auto [buffer, mode] : uses) {
      if (buffer->memory_ == use.buffer->memory_) strip.push_back(buffer);
    }
    if (starpu_data_handle_t chain = phases->admit(strip)) data.push_back({chain, STARPU_RW});
    data.push_back({phases->handle(), STARPU_R});
  }
  attach(task, data);
}

Replica* TaskBuffers::replicas(Replica* from_starpu) {
  if (replicas_.empty()) return from_starpu;
  for (Replica& replica : replicas_) {
    if (replica == nullptr) replica = *from_starpu++;
  }
  return replicas_.data();
}

}  // namespace vlasta::inline runtime
