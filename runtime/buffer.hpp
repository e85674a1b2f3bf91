#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/dry_run.hpp"

struct _starpu_data_state;  // NOLINT(bugprone-reserved-identifier)

namespace vlasta::inline runtime {

class Phases;

/// Zeroed host memory, on huge pages where it is large. Pages that are never touched cost nothing.
class HostMemory {
 public:
  /// Buffers in memory that is `cpu_only` are for CPU tasks of this rank, which then cost less.
  explicit HostMemory(std::size_t size, bool cpu_only = false);
  ~HostMemory();
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  std::span<double> values() const;
  /// Lets GPUs copy to and from it at full speed, beside their work. This touches every page.
  void pin();

 private:
  friend class Buffer;
  friend class SharedPages;
  friend class TaskBuffers;

  std::size_t size_;
  DryRun* dry_run_ = DryRun::current();
  mutable std::span<std::byte> mapping_;  ///< A dry run maps it only if its values are asked for.
  mutable double* values_ = nullptr;
  bool pinned_ = false;
  bool frees_shared_pages_ = false;
  std::unique_ptr<Phases> phases_;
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
  /// One with no home on the host starts with any values, and only tasks and messages may use it.
  /// StarPU-MPI receives no other straight into a GPU.
  enum class Home { host, none };

  explicit Buffer(std::size_t size, Home home = Home::host);
  /// A constant, which tasks only read.
  explicit Buffer(std::span<const double> constant);
  /// A tile: a part of `memory`. On a GPU it gets room for `capacity` values.
  Buffer(std::shared_ptr<HostMemory> memory, std::size_t offset, std::size_t size,
         std::size_t capacity);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::size_t size() const { return size_; }

  /// These wait for the tasks submitted so far that use the buffer.
  HostView<const double> read();
  HostView<double> overwrite();
  /// Like `read`, but returns at once, and calls `use` on some thread when the values are on the
  /// host. Later tasks that write the buffer wait for as long as `use` keeps the view.
  void read_then(std::function<void(HostView<const double>)> use);

  /// Frees its room on any GPU, once the tasks so far are done.
  void move_to_host();

 private:
  friend class GpuTransport;
  friend class HostTransport;
  friend class Phases;
  friend class Runtime;
  friend class TaskBuffers;

  void enrol(std::size_t capacity, Home home = Home::host);
  void count(double sign) const;
  std::span<double> values() const { return memory_->values().subspan(offset_, size_); }
  void acquire(bool writes);

  std::shared_ptr<HostMemory> memory_;
  std::size_t offset_ = 0;
  std::size_t size_;
  bool is_tile_ = false;
  bool is_shared_ = false;  ///< With a buffer of another rank.
  _starpu_data_state* handle_ = nullptr;
  std::int64_t last_phase_ = 0;
  std::pair<const Buffer*, const Buffer*> last_strip_;
  std::map<int, std::unique_ptr<Buffer>>
      notes_;  ///< By the rank of this host that it goes to or comes from.
};

using Buffers = std::vector<Buffer*>;

inline Buffers one_or_none(std::optional<Buffer>& buffer) {
  return buffer ? Buffers{&*buffer} : Buffers{};
}

}  // namespace vlasta::inline runtime
