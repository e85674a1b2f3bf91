#pragma once

#include <span>

#include "codelets/common/scratch.hpp"
#include "codelets/sweep/cpu/lane_stencils.hpp"
#include "codelets/sweep/cpu/line.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta {

/// Shifts up to `lane_block` lines at once, in place, through a copy that stays in the first cache.
class LineBlock {
 public:
  static std::size_t scratch_size(const Sweep& sweep);
  LineBlock(const Sweep& sweep, Scratch& scratch);

  /// Lines that lie side by side in memory. Adds each lane's loss to `outflow`, unless it is null.
  void shift_adjacent(int axis, const Line& first, int lanes, const LaneStencils& stencils,
                      double* outflow);
  /// Lines that are each contiguous.
  void shift_rows(int axis, std::span<double* const> rows, const LaneStencils& stencils,
                  double* outflow);

  Lookahead ahead;

 private:
  /// Returns where the results lie.
  double* process(const SweptAxis& axis, const LaneStencils& stencils, double* outflow);
  void solve(const SplineFactors& factors);
  void interpolate(const SweptAxis& axis, const LaneStencils& stencils, const Line& target,
                   double* outflow);

  const Sweep& sweep_;
  double* coefficients_;  ///< Node by node, with room for ghost nodes on both sides.
  double* shifted_;
};

/// Applies a group of stencils: node i of `target` comes from nodes i, i + 1, ... of `source`,
/// whose nodes are one block of lanes each.
void apply_group(const LaneStencils::Group& group, const double* source, const Line& target,
                 int nodes, bool accumulate, int unroll, Lookahead& ahead);

}  // namespace vlasta
