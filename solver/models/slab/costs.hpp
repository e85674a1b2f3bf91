#pragma once

#include "solver/models/costs.hpp"

namespace vlasta {

/// Cuts the waves into blocks, and the planes into batches. `blocks` is as for ModelKind::tilings.
Tiling slab_tiling(const Config& config, const RunPlan& plan, int blocks);

/// Of a step that needs no substeps.
Costs slab_costs(const Config& config, const RunPlan& plan, int rank);

}  // namespace vlasta
