#pragma once

#include <cstddef>

#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// For strips whose items lie side by side, as in a kick.
template <class Real>
void sweep_panels(Cpu& device, const Sweep& sweep, const StripOf<Real>& strip, double* outflow);
template <class Real>
std::size_t panels_scratch(const Sweep& sweep);

/// For strips whose points are contiguous, as in a drift.
template <class Real>
void sweep_items(Cpu& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums);
template <class Real>
std::size_t items_scratch(const Sweep& sweep);

}  // namespace vlasta::inline codelets
