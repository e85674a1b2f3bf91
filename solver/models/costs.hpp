#pragma once

#include "solver/models/run_plan.hpp"

namespace vlasta {

/// What a plan asks of the busiest rank. Traffic and tasks are for one step.
struct Costs {
  double tile_bytes = 0;          ///< Of f, and of its transposed copy if unfused.
  double largest_task_bytes = 0;  ///< The tiles that one task holds.
  double spare_bytes = 0;
  double snapshot_bytes = 0;
  double small_bytes = 0;   ///< Fields, moments and halos.
  double handle_bytes = 0;  ///< What StarPU keeps on each tile.
  double cpu_scratch_bytes = 0;
  double gpu_scratch_bytes = 0;
  double memory_traffic_bytes = 0;
  double sent_bytes = 0;
  int tasks = 0;

  double host_bytes() const {
    return tile_bytes + snapshot_bytes + small_bytes + handle_bytes + cpu_scratch_bytes;
  }
  /// What a GPU holds besides the tiles of f.
  double gpu_overhead_bytes() const { return spare_bytes + small_bytes + gpu_scratch_bytes; }
};

Costs costs_of(const Config& config, const RunPlan& plan);

}  // namespace vlasta
