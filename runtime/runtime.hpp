#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "runtime/task.hpp"
#include "runtime/trace_events.hpp"
#include "runtime/workers.hpp"
#include "runtime/world.hpp"

namespace vlasta::inline runtime {

struct TaskCount {
  std::int64_t cpu = 0;
  std::int64_t cuda = 0;
};

/// What this rank has done so far.
struct Activity {
  std::map<std::string, TaskCount> tasks;
  double sent_bytes = 0;
  std::string gpu_messages = {};  ///< "direct", "mapped" or "host", on several ranks with GPUs.
  double core_wait_share = 0;     ///< As Workers gives it.
};

/// Runs tasks on StarPU's workers, in any order that gives the result of the order of submission.
/// One exists at a time, and only the main thread calls it.
class Runtime {
 public:
  Runtime(const World& world, const WorkerOptions& options);
  /// For the current DryRun.
  explicit Runtime(const World& world);
  ~Runtime();

  const World& world() const { return world_; }
  bool is_dry() const { return dry_run_ != nullptr; }

  /// Each argument is a Buffer, or Buffers where the codelet takes Many.
  template <class Codelet, class... Arguments>
  void submit(const TaskOptions& options, Codelet codelet, Arguments&&... arguments) {
    enqueue(options, std::make_unique<BoundCodelet<Codelet>>(std::move(codelet), arguments...));
  }

  /// Sends `source` on rank `from` into `target` on rank `to`, in order with the tasks. The two
  /// make their calls for each other in the same order, and pass null for the other's buffer.
  void move(Buffer* source, int from, Buffer* target, int to, int priority = 0);

  /// Lets a new `source` and `target` be one memory where the host allows it, so that a move copies
  /// nothing. Each move must then fill all of the target, and follow a `hand_back`, which comes
  /// before the tasks that write the source. Ranks call both as they do `move`.
  void share(Buffer* source, int from, Buffer* target, int to);
  void hand_back(Buffer* source, int from, Buffer* target, int to);

  /// For a buffer that only messages and tasks use.
  Buffer::Home home_of_messages() const;

  /// Waits for all tasks and messages.
  void wait();
  /// Throws the first exception that a task has thrown, if any. Any thread may call this.
  void check_tasks() const;

  /// Gives each worker at least this many values of scratch. Waits for the tasks so far.
  void reserve_scratch(std::size_t cpu_size, std::size_t cuda_size);
  /// Gives each GPU at least `count` spare arrays of `capacity` values. Waits likewise.
  void reserve_spares(std::size_t capacity, int count);
  /// Runs `action` on the thread of each GPU, and waits for it.
  void on_each_gpu(const std::function<void(Cuda&)>& action);

  /// The tasks that follow belong to `step`, and go into the trace if `traced`.
  void begin_step(std::int64_t step, bool traced);
  /// Collective. Returns the trace of all ranks on rank 0.
  Trace collect_trace();
  /// Stops the workers, and writes StarPU's own trace as `file` where it has FxT. Collective; all
  /// buffers must be gone, and no other call may follow.
  void stop_and_write_paje(const std::filesystem::path& file);

  Activity activity() const;

  struct State;

 private:
  void enqueue(const TaskOptions& options, std::unique_ptr<Task> task);
  void count(const Task& task);
  std::int64_t next_tag(int from, int to);
  void release_gpus();

  const World& world_;
  DryRun* dry_run_ = nullptr;
  std::map<std::size_t, int> spares_;  ///< Their count, by their capacity.
  std::unique_ptr<State> state_;
};

}  // namespace vlasta::inline runtime
