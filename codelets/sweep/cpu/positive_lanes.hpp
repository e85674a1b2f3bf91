#pragma once

#include "codelets/sweep/cpu/line_block.hpp"

// The interpolation of a block of lines in a positive sweep.
namespace vlasta::inline codelets {

/// Node i of `target` comes from nodes i, i + 1, ... of the block `source`.
template <class Real>
void apply_positive(Interpolation scheme, const LaneGroup<Real>& group, const Real* source,
                    Real* const* target, int nodes, bool accumulate, Lookahead<Real>& ahead);

/// Adds what that puts beyond the ends of each line of `block`.
template <class Real>
void add_positive_outflow(Interpolation scheme, const SweptAxis& axis, const LaneGroup<Real>& group,
                          const Real* block, double* outflow);

}  // namespace vlasta::inline codelets
