#pragma once

#include "solver/run/planner.hpp"

namespace vlasta::inline run {

/// What "auto" came to, and what it will cost. Figures are for one step and the busiest rank.
struct Choices {
  std::string title;  ///< Such as "2D2V".
  std::int64_t points = 0;
  int cpu_workers = 0;
  int gpu_workers = 0;
  std::string scheduler;
  std::string exchange;  ///< "none" on one rank.
  std::map<std::string, int, std::less<>> rank_grid;
  bool needs_transpose = false;
  bool f_exceeds_gpu = false;
  int space_blocks = 0;
  int velocity_blocks = 0;
  int batch = 0;          ///< 0 in a model with no batches.
  KernelsConfig kernels;  ///< No "auto" left.
  double host_bytes = 0;
  double gpu_bytes = 0;
  double memory_traffic_bytes = 0;
  double sent_bytes = 0;
  int tasks = 0;
};

Choices choices_of(const Case& config, const PlannedRun& planned);

/// The build, and the cores and GPUs on offer, as lines for people.
std::string describe_machine();

/// A model on started workers. One exists at a time, and every rank makes the same calls.
class Simulation {
 public:
  /// `config` must outlive it. Throws InputError on every rank if the machine cannot run the case.
  Simulation(const World& world, const Case& config, const PluginMakers& plugins = {},
             bool traced = false);

  TaskModel& model() { return *model_; }
  /// Replaces the model by one that has not started. There must be no plugins.
  void renew_model();
  /// On a started or restored model. Pins the memory that a GPU's snapshots pass through, which
  /// would otherwise idle it in the midst of the steps.
  void prepare_snapshots();
  const Plugins& plugins() const { return plugins_; }
  const Choices& choices() const { return choices_; }
  /// Call it after `Model::drain` or `Model::finish`.
  Activity activity() const { return runtime_.activity(); }
  /// Returns, on rank 0, what all ranks did in the steps of `config.trace`.
  Trace collect_trace() { return runtime_.collect_trace(); }
  /// Ends the model, and writes StarPU's own trace where it has FxT.
  void stop_and_write_paje(const std::filesystem::path& file);

 private:
  const Case& config_;
  Machine machine_;
  PlannedRun planned_;
  Choices choices_;
  Runtime runtime_;
  std::unique_ptr<TaskModel> model_;
  Plugins plugins_;
};

}  // namespace vlasta::inline run
