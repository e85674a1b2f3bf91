#pragma once

#include <cstddef>

#include "codelets/sweep/sweep.hpp"

namespace vlasta {

/// For strips whose items lie side by side, as in a kick.
void sweep_panels(Cpu& device, const Sweep& sweep, const Strip& strip, double* outflow);
std::size_t panels_scratch(const Sweep& sweep);

/// For strips whose points are contiguous, as in a drift.
void sweep_items(Cpu& device, const Sweep& sweep, const Strip& strip, SweepSums sums);
std::size_t items_scratch(const Sweep& sweep);

}  // namespace vlasta
