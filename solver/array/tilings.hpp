#pragma once

#include <climits>

#include "solver/array/run_plan.hpp"

namespace vlasta::inline array {

/// A task on fewer points costs the scheduler more than a core gains.
inline constexpr double least_points_a_task = 1 << 16;

/// StarPU counts a buffer's values in 32 bits, and MPI a message's bytes in 31.
inline int most_values_a_buffer(const RunPlan& plan) {
  return plan.ranks > 1 ? (1 << 28) - 1 : INT_MAX;
}

/// Enough blocks for the workers to finish together, in a number that shares `units` out evenly.
/// More blocks than that split each unit into `pieces`.
int blocks_for_cpus(int workers, int a_worker, double points, int units, int most, int pieces = 1);

/// How many blocks to cut into.
struct BlockCounts {
  std::optional<int> space;  ///< Those that the user asks for.
  std::optional<int> velocity;
  /// Otherwise a rank gets so many of each kind, or with 0 a number that suits its CPU workers.
  int a_rank = 0;
};

/// Cuts an f that is swept by `scheme`, for the workers and the exchange of `plan`. With halos it
/// lies on the `group` of ranks, or on all.
Tiling tiling_for_sweeps(const RunPlan& plan, const std::vector<Axis>& space_axes,
                         const std::vector<Axis>& velocity_axes, const BlockCounts& blocks,
                         Interpolation scheme, Precision precision = Precision::float64,
                         std::optional<Range> group = {});

}  // namespace vlasta::inline array
