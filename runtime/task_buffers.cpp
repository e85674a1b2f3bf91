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
  std::vector<starpu_data_descr> data;
  std::vector<std::pair<Phases*, Buffers>> strips;
  for (const auto [buffer, mode] : uses) {
    Phases* phases = buffer->memory_->phases_.get();
    if (phases == nullptr) {
      data.push_back({buffer->handle_, starpu_mode(mode)});
      continue;
    }
    const auto known = std::ranges::find(strips, phases, &std::pair<Phases*, Buffers>::first);
    (known != strips.end() ? *known : strips.emplace_back(phases, Buffers()))
        .second.push_back(buffer);
  }
  for (const auto& [phases, strip] : strips) {
    if (starpu_data_handle_t chain = phases->admit(strip)) data.push_back({chain, STARPU_RW});
    data.push_back({phases->handle(), STARPU_R});
  }
  attach(task, data);
  if (strips.empty()) return;

  on_host_.reserve(uses.size());
  for (const auto [buffer, mode] : uses) {
    replicas_.push_back(nullptr);
    if (!buffer->memory_->phases_) continue;
    starpu_vector_interface& vector = on_host_.emplace_back();
    vector.ptr = reinterpret_cast<std::uintptr_t>(buffer->values().data());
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

}  // namespace vlasta::inline runtime
