#pragma once

#include <climits>

#include "solver/models/run_plan.hpp"

namespace vlasta {

/// A task on fewer points costs the scheduler more than a core gains.
inline constexpr double least_points_a_task = 1 << 16;

/// StarPU counts a buffer's values in 32 bits, and MPI a message's bytes in 31.
inline int most_values_a_buffer(const RunPlan& plan) {
  return plan.ranks > 1 ? (1 << 28) - 1 : INT_MAX;
}

/// Enough blocks for the workers to finish together, in a number that shares `units` out evenly.
int blocks_for_cpus(int workers, int a_worker, double points, int units, int most);

/// Cuts each species' f for the workers and the exchange of `plan`. Where the config says "auto",
/// a rank gets `blocks` of each kind, or with 0 a number that suits its CPU workers.
std::vector<Tiling> choose_tilings(const Config& config, const RunPlan& plan, int blocks);

}  // namespace vlasta
