#include "runtime/task_buffers.hpp"

#include <algorithm>
#include <cstdlib>

namespace vlasta {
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
  std::vector<starpu_data_descr> data;
  std::vector<Phases*> all_phases;
  for (const auto [buffer, mode] : uses) {
    Phases* phases = buffer->phases_.get();
    if (phases == nullptr) {
      data.push_back({buffer->handle_, starpu_mode(mode)});
      continue;
    }
    if (buffer->last_phase_ == phases->current()) phases->submit_fence();
    if (std::ranges::count(all_phases, phases) == 0) all_phases.push_back(phases);
  }
  for (const Phases* phases : all_phases) data.push_back({phases->handle(), STARPU_R});
  attach(task, data);
  if (all_phases.empty()) return;

  on_host_.reserve(uses.size());
  for (const auto [buffer, mode] : uses) {
    replicas_.push_back(nullptr);
    if (!buffer->phases_) continue;
    buffer->last_phase_ = buffer->phases_->current();
    starpu_vector_interface& vector = on_host_.emplace_back();
    vector.ptr = reinterpret_cast<std::uintptr_t>(buffer->values_.data());
    vector.nx = static_cast<decltype(vector.nx)>(buffer->size());
    replicas_.back() = &vector;
  }
}

Replica* TaskBuffers::replicas(Replica* from_starpu) {
  if (replicas_.empty()) return from_starpu;
  for (Replica& replica : replicas_) {
    if (replica == nullptr) replica = *from_starpu++;
  }
  return replicas_.data();
}

}  // namespace vlasta
