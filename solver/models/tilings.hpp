#pragma once

#include "solver/models/run_plan.hpp"

namespace vlasta {

/// Enough blocks for the workers to finish together, in a number that shares `units` out evenly.
int blocks_for_cpus(int workers, int a_worker, double points, int units, int most);

/// Cuts each species' f for the workers and the exchange of `plan`. Where the config says "auto",
/// a rank gets `blocks` of each kind, or with 0 a number that suits its CPU workers.
std::vector<Tiling> choose_tilings(const Config& config, const RunPlan& plan, int blocks);

}  // namespace vlasta
