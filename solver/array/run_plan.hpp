#pragma once

#include "codelets/sweep/sweep.hpp"
#include "runtime/runtime.hpp"
#include "solver/array/tiling.hpp"

namespace vlasta::inline array {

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

/// How a case uses the machine, with no "auto" left.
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
  double staging_bytes = 0;  ///< For the parts of a snapshot that wait to be written.
  /// Whether tasks on rows of tiles work on each rank's own slow blocks, rather than on whole rows.
  bool uses_halos = false;
  /// With halos: how many ranks share out each axis that is named, such as "vx" or "species".
  std::map<std::string, int, std::less<>> rank_grid;
  KernelShape kernels;
  std::vector<Tiling> tilings;  ///< For each species: space is fast, velocity slow.

  int ranks_along(std::string_view axis) const {
    const auto found = rank_grid.find(axis);
    return found != rank_grid.end() ? found->second : 1;
  }
  /// The ranks of one of `count` things, such as species, that groups of ranks share out.
  Range ranks_of(std::string_view axis, int index, int count) const {
    const int groups = ranks_along(axis);
    return even_part(ranks, groups, ((index + 1) * groups - 1) / count);
  }
  /// The grids of ranks on which tasks take columns, and rows, of tiles.
  RankGrid column_grid() const { return {1, ranks}; }
  RankGrid row_grid() const { return uses_halos ? column_grid() : RankGrid{ranks, 1}; }
};

/// What arrays and operators need to submit tasks.
struct Context {
  Runtime& runtime;
  const RunPlan& plan;

  int rank() const { return runtime.world().rank(); }
  TaskOptions small_task(std::string_view subject, int priority = 2, int block = -1) const {
    return {subject, block, priority, plan.small_tasks};
  }
};

}  // namespace vlasta::inline array
