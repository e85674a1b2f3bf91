#pragma once

#include "codelets/common/scratch.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// Whether a sweep that suits ItemDrift has one axis, whose rows would crowd the second cache.
bool drifts_long_rows(const Sweep& sweep);

/// Takes each row through all its stages a window at a time, in place, so that f is read and
/// written once. It needs less scratch than whole rows would. `moments` may be null.
template <class Real>
void drift_long_rows(const Sweep& sweep, const StripOf<Real>& strip, double* moments,
                     Scratch scratch);

}  // namespace vlasta::inline codelets
