#include "runtime/phases.hpp"

#include <starpu.h>

namespace vlasta {

Phases::Phases() { starpu_void_data_register(&handle_); }

Phases::~Phases() { starpu_data_unregister_no_coherency(handle_); }

void Phases::submit_fence() {
  ++current_;
  const auto release = [](void* handle) {
    starpu_data_release_on_node(static_cast<starpu_data_handle_t>(handle), STARPU_ACQUIRE_NO_NODE);
  };
  starpu_data_acquire_on_node_cb(handle_, STARPU_ACQUIRE_NO_NODE, STARPU_RW, release, handle_);
}

void Phases::wait() {
  starpu_data_acquire_on_node(handle_, STARPU_ACQUIRE_NO_NODE, STARPU_RW);
  starpu_data_release_on_node(handle_, STARPU_ACQUIRE_NO_NODE);
}

}  // namespace vlasta
