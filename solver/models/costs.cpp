#include "solver/models/costs.hpp"

#include <algorithm>

#include "solver/models/model_kind.hpp"
#include "solver/models/pca_plan.hpp"

namespace vlasta {

Costs costs_of(const Config& config, const RunPlan& plan) {
  // The first rank adds up the sums, the middle one has two neighbours, the last the widest share.
  Costs most;
  for (const int rank : {0, plan.ranks / 2, plan.ranks - 1}) {
    const Costs costs = kind_of(config).costs(config, plan, rank);
    for (double Costs::*cost : {&Costs::tile_bytes, &Costs::largest_task_bytes, &Costs::spare_bytes,
                                &Costs::snapshot_bytes, &Costs::small_bytes, &Costs::handle_bytes,
                                &Costs::cpu_scratch_bytes, &Costs::gpu_scratch_bytes,
                                &Costs::memory_traffic_bytes, &Costs::sent_bytes}) {
      most.*cost = std::max(most.*cost, costs.*cost);
    }
    most.tasks = std::max(most.tasks, costs.tasks);
  }
  add_pca_costs(config, plan, most);
  return most;
}

}  // namespace vlasta
