#pragma once

#include <sched.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "runtime/core_watch.hpp"
#include "runtime/machine.hpp"
#include "runtime/world.hpp"

namespace vlasta::inline runtime {

struct WorkerOptions {
  std::string policy = "lws";
  int cpu_workers = 1;
  std::vector<int> cpus;  ///< Where this rank's threads may run; empty for anywhere.
  std::vector<Gpu> gpus;  ///< One worker each, which uses no more than the free bytes.
  bool traced = false;
  /// Off, a GPU fetches only for its next task, so that what is meant to stay on it can.
  bool prefetches = true;
  /// One GPU runs every task and holds all the data, so it may run ahead: see RunAhead.
  bool has_lone_gpu = false;
  /// Each rank has one GPU, on which its large messages begin and end.
  bool sends_between_gpus = false;
  /// Few messages are under way at a time, so that an urgent one can pass those that wait.
  bool keeps_links_clear = false;
};

inline constexpr int max_cpu_workers = 256;

/// Keeps StarPU, and StarPU-MPI where there are several ranks, running while it lives.
class Workers {
 public:
  using Variables = std::map<std::string, std::string>;

  Workers(const World& world, const WorkerOptions& options);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  /// For a CPU worker that has just run a task.
  static void note_busy();
  /// Whether StarPU-MPI hands the memory of GPUs to MPI,
  bool sends_from_gpus() const { return direct_speedup_ > 1; }
  /// and whether that is so fast that MPI must be copying from GPU to GPU itself.
  bool has_direct_links() const { return direct_speedup_ > 3; }
  /// Of the time that the workers could have run so far, the share that other processes had their
  /// cores. It is 0 where the kernel does not tell.
  double core_wait_share() const { return cores_.wait_share(); }
  void stop_and_write_paje(const std::filesystem::path& file);

 private:
  void stop();

  const World& world_;
  std::filesystem::path folder_;  ///< StarPU's files, private to this process.
  Variables variables_;
  cpu_set_t earlier_cpus_{};  ///< Of the main thread.
  CoreWatch cores_;
  bool running_ = false;
  double direct_speedup_ = 0;
  int idle_hook_ = -1;
};

/// Empty if a traced run on so many ranks gets StarPU's own trace.
std::string why_no_paje(int ranks);

/// StarPU's version, and what it was built with.
std::string describe_starpu();

}  // namespace vlasta::inline runtime
