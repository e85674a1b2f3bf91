#pragma once

#include <limits>
#include <string>
#include <vector>

#include "codelets/sweep/sweep.hpp"
#include "runtime/machine.hpp"
#include "runtime/task.hpp"
#include "runtime/tiled_array.hpp"
#include "runtime/workers.hpp"
#include "solver/config/config.hpp"

namespace vlasta {

/// What every rank can count on.
struct Resources {
  int ranks = 1;
  int cpus = 1;
  int gpus = 0;
  double memory_bytes = 0;
  double gpu_memory_bytes = 0;  ///< Of each GPU.
  double address_space_bytes = std::numeric_limits<double>::infinity();
};

Resources resources_of(const Machine& machine, int ranks);

/// Which sweeps the GPU takes: the first rows and the first columns of tiles. Where they cross,
/// tiles need never leave it.
struct GpuShare {
  bool is_fixed = false;  ///< Otherwise the policy decides.
  double of_blocks = 1;
  double of_blocks_resident = 1;

  Place place(int block, Range blocks) const {
    if (!is_fixed) return Place::anywhere;
    return among_first(of_blocks, block, blocks) ? Place::gpu : Place::cpu;
  }
  bool evicts(Place of_sweep) const { return of_blocks_resident < 1 && of_sweep == Place::gpu; }
  bool keeps(int block, Range blocks) const {
    return among_first(of_blocks_resident, block, blocks);
  }

 private:
  static bool among_first(double share, int block, Range blocks) {
    return share >= 1 || block - blocks.begin + 0.5 < share * blocks.size();
  }
};

/// A config with no "auto" left.
struct RunPlan {
  int ranks = 1;
  int cpu_workers = 0;
  int gpu_workers = 0;
  std::string policy;
  double gpu_memory_bytes = 0;
  GpuShare gpu_share;
  /// Where the small tasks between the sweeps run.
  Place small_tasks = Place::anywhere;
  bool has_spare_tiles = false;
  bool tiles_travel = false;  ///< Between host and GPU, at every step.
  bool fuse = true;
  Exchange exchange = Exchange::transpose;
  KernelShape kernels;
  std::vector<Tiling> tilings;  ///< For each species: space is fast, velocity slow.

  bool uses_halos() const { return ranks > 1 && exchange == Exchange::halo; }
  /// The space blocks that `rank` kicks, and the velocity blocks in those rows.
  Range kicked_rows(const Tiling& tiling, int rank) const {
    return uses_halos() ? Range{0, tiling.fast.blocks()} : tiling.fast.blocks_of(rank);
  }
  Range blocks_in_row(const Tiling& tiling, int rank) const {
    return uses_halos() ? tiling.slow.blocks_of(rank) : Range{0, tiling.slow.blocks()};
  }
  /// How many rows a snapshot copies at a time.
  int rows_copied_at_once(const Tiling& tiling) const {
    const int rows = divide_up(tiling.fast.blocks(), uses_halos() ? 1 : ranks);
    return std::min(rows, std::max(2, rows / 8));
  }
};

WorkerOptions worker_options(const RunPlan& plan, const Machine& machine, bool traced);

/// Whether a run is worth the time that looking for GPUs takes.
bool may_use_gpus(const Config& config);

/// Throws InputError if the resources cannot run the case.
RunPlan plan_run(const Config& config, const Resources& resources);

}  // namespace vlasta
