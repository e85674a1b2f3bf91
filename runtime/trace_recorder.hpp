#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/task.hpp"
#include "runtime/timing.hpp"
#include "runtime/trace_events.hpp"
#include "runtime/world.hpp"

namespace vlasta::inline runtime {

/// Notes one rank's tasks, their dependencies and their transfers. One exists at a time.
class TraceRecorder {
 public:
  explicit TraceRecorder(const World& world);
  ~TraceRecorder();
  TraceRecorder(const TraceRecorder&) = delete;
  TraceRecorder& operator=(const TraceRecorder&) = delete;

  /// For the thread of each GPU, before the first task and after the last.
  void start_gpu_clock(const Cuda& device);
  void resolve_gpu_times(const Cuda& device);

  void begin_step(std::int64_t step, bool traced);
  bool traced() const { return traced_; }
  /// These return where the time is to be written, or null outside the traced steps.
  Timing* add_task(const Task& task, const TaskOptions& options);
  double* add_receive(std::int64_t message, int from, const Buffer& target);
  static Timing* add_copy(unsigned from_node, unsigned to_node, std::size_t bytes);
  void add_send(std::int64_t message, const Buffer& source);

  /// Collective.
  Trace collect();

 private:
  /// A task of this rank if `id` is 0 or more, else the arrival of message `-1 - id`.
  using Cause = std::int64_t;
  struct History {
    std::vector<Cause> writer;
    std::vector<Cause> readers;
  };
  struct RecordedTask {
    TaskEvent event;
    std::vector<Cause> causes;
    Timing timing;
  };
  struct Receive {
    std::int64_t message;
    int from;
    double bytes;
    double posted;
    double arrival;
    std::vector<Cause> causes;
  };
  struct Copy {
    TransferEvent event;
    Timing timing;
  };

  std::vector<Cause> depend(const Buffer& buffer, Mode mode, Cause user);
  std::string serialise(double origin) const;

  const World& world_;
  double origin_ = now_in_microseconds();
  std::int64_t step_ = 0;
  std::atomic<bool> traced_ = false;
  std::unordered_map<const Buffer*, History> histories_;
  std::deque<RecordedTask> tasks_;
  std::deque<Receive> receives_;
  std::map<std::int64_t, std::vector<Cause>> sends_;
  std::mutex mutex_;  // For what the GPU threads touch.
  std::deque<Copy> copies_;
  std::map<int, GpuMoment> gpu_starts_;
};

}  // namespace vlasta::inline runtime
