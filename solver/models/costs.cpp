#include "solver/models/costs.hpp"

#include <algorithm>

#include "codelets/common/strip.hpp"
#include "solver/models/model_kind.hpp"
#include "solver/models/pca_plan.hpp"

namespace vlasta {
namespace {

/// A line with walls or uneven nodes has tables of its own, and passes through scratch memory.
void add_general_axes(const Config& config, const RunPlan& plan, Costs& costs) {
  constexpr double scratch_a_node = (3 * lane_block + 2) * sizeof(double);
  constexpr double tables_a_node = 48 * sizeof(double);
  if (config.model != ModelName::vlasov_poisson) return;
  int longest = 0;
  for (const SpeciesConfig& species : config.species) {
    for (const Axis& axis : phase_axes(config, species)) {
      if (axis.weights.empty()) continue;
      longest = std::max(longest, axis.points);
      costs.small_bytes += tables_a_node * axis.points;
    }
  }
  costs.cpu_scratch_bytes += scratch_a_node * longest * plan.cpu_workers;
}

}  // namespace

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
  add_general_axes(config, plan, most);
  add_pca_costs(config, plan, most);
  return most;
}

}  // namespace vlasta
