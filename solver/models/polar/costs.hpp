#pragma once

#include "solver/models/costs.hpp"

namespace vlasta {

Costs polar_costs(const Config& config, const RunPlan& plan, int rank);

}  // namespace vlasta
