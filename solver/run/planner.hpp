#pragma once

#include "runtime/workers.hpp"
#include "solver/run/costs.hpp"

namespace vlasta::inline run {

/// What every rank can count on.
struct Resources {
  int ranks = 1;
  int cpus = 1;
  int gpus = 0;
  double memory_bytes = 0;
  double gpu_memory_bytes = 0;  ///< Of each GPU.
  double address_space_bytes = std::numeric_limits<double>::infinity();
  bool shares_gpus = false;  ///< With other ranks.
};

Resources resources_of(const Machine& machine, int ranks);

struct PlannedRun {
  RunPlan plan;
  Costs costs;
  bool needs_transpose = false;  ///< No grid of ranks with halos suits the case.

  double host_bytes() const {
    return costs.held_bytes() + plan.cpu_workers * costs.cpu_scratch_bytes;
  }
};

WorkerOptions worker_options(const RunPlan& plan, const Machine& machine, bool traced);

/// Whether a run is worth the time that looking for GPUs takes.
bool may_use_gpus(const Config& config);

/// Throws InputError if the resources cannot run the case.
PlannedRun plan_run(const Case& config, const Resources& resources,
                    const PluginMakers& plugins = {});

}  // namespace vlasta::inline run
