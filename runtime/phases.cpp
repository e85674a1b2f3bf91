#include "runtime/phases.hpp"

#include <starpu.h>

namespace vlasta::inline runtime {

Phases::Phases() { starpu_void_data_register(&handle_); }

Phases::~Phases() {
  starpu_data_unregister_no_coherency(handle_);
  for (const auto& [strip, chain] : chains_) starpu_data_unregister_no_coherency(chain);
}

starpu_data_handle_t Phases::admit(std::span<Buffer* const> strip) {
  const std::pair<const Buffer*, const Buffer*> ends{strip.front(), strip.back()};
  for (const Buffer* buffer : strip) {
    if (buffer->last_phase_ != current_) continue;
    // Most models never take a strip twice in a row, and are spared its handle.
    if (buffer->last_strip_ != ends || !std::exchange(has_chains_, true)) submit_fence();
  }
  for (Buffer* buffer : strip) {
    buffer->last_phase_ = current_;
    buffer->last_strip_ = ends;
  }
  if (!has_chains_) return nullptr;
  starpu_data_handle_t& chain = chains_[ends];
  if (chain == nullptr) starpu_void_data_register(&chain);
  return chain;
}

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

}  // namespace vlasta::inline runtime
