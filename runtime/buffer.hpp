#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/phases.hpp"

namespace vlasta {

/// Zeroed host memory, on huge pages where it is large. Pages that are never touched cost nothing.
class HostMemory {
 public:
  explicit HostMemory(std::size_t size);
  ~HostMemory();
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  std::span<double> values() const { return values_; }
  /// Lets GPUs copy to and from it at full speed, beside their work. This touches every page.
  void pin();

 private:
  std::span<std::byte> mapping_;
  std::span<double> values_;
  bool pinned_ = false;
};

/// The values of a buffer on the host. While it lives, submit no task that conflicts with it.
template <class Value>
class HostView : public std::span<Value> {
 public:
  HostView(_starpu_data_state* handle, std::span<Value> values)
      : std::span<Value>(values), handle_(handle) {}
  ~HostView();
  HostView(HostView&& other) noexcept
      : std::span<Value>(other), handle_(std::exchange(other.handle_, nullptr)) {}
  HostView& operator=(const HostView&) = delete;

 private:
  _starpu_data_state* handle_;
};

/// An array of doubles that the runtime moves to wherever a task needs it. It starts as zeros, and
/// must not outlive the runtime.
class Buffer {
 public:
  explicit Buffer(std::size_t size);
  /// A constant, which tasks only read.
  explicit Buffer(std::span<const double> values);
  /// A part of `memory`. On a GPU it gets room for `capacity` values.
  Buffer(std::shared_ptr<HostMemory> memory, std::size_t offset, std::size_t size,
         std::size_t capacity);
  /// A part of `memory` for CPU tasks of this rank alone, which `phases` orders.
  Buffer(std::shared_ptr<HostMemory> memory, std::size_t offset, std::size_t size,
         std::shared_ptr<Phases> phases);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::size_t size() const { return values_.size(); }

  /// These wait for the tasks submitted so far that use the buffer.
  HostView<const double> read();
  HostView<double> overwrite();

  /// Frees its room on any GPU, once the tasks so far are done.
  void move_to_host();

 private:
  friend class Neighbours;
  friend class Runtime;
  friend class TaskBuffers;

  void acquire(bool writes);

  std::shared_ptr<HostMemory> memory_;
  std::span<double> values_;
  _starpu_data_state* handle_ = nullptr;
  std::shared_ptr<Phases> phases_;  // After the memory, since its destructor waits for the tasks.
  std::int64_t last_phase_ = 0;
  std::map<int, std::unique_ptr<Buffer>>
      notes_;  ///< By the rank of this host that it goes to or comes from.
};

using Buffers = std::vector<Buffer*>;

}  // namespace vlasta
