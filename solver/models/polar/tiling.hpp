#pragma once

#include "solver/models/run_plan.hpp"

namespace vlasta {

/// The tiles of one ring. Up to one a layer, space blocks are slabs of whole planes. More of them
/// cut each plane into the same number of blocks of rows.
Tiling choose_polar_tiling(const Config& config, const RunPlan& plan, int blocks);

}  // namespace vlasta
