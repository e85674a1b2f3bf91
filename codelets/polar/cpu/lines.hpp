#pragma once

#include <array>
#include <cstddef>

#include "codelets/common/scratch.hpp"
#include "codelets/common/simd.hpp"
#include "codelets/polar/plane_sweep.hpp"

namespace vlasta::inline codelets {

template <class Vector>
using PlaneLanes = Pack<Vector, plane_lanes / lanes_of<Vector>>;

using LaneRows = std::array<double*, plane_lanes>;

/// The start of each plane of a group, in a block's strip.
LaneRows planes_of(const PlaneSweep& sweep, int block, int group, const Strip& f);

/// Turns rows of f into rows of coefficients along r, eight lines at a time: one row of each plane
/// of a group, or eight rows of a lone plane.
class RowSolver {
 public:
  static std::size_t scratch_size(const PlaneSweep& sweep);
  RowSolver(const PlaneSweep& sweep, int rows, Scratch& scratch);

  int rows_at_once() const { return plane_lanes / sweep_.lanes; }
  /// `first_row` is a multiple of that, and `target` is the group's row 0.
  void solve(const LaneRows& planes, const LaneRows& opposite, int first_row, double* target) const;

 private:
  const PlaneSweep& sweep_;
  int rows_;
  double* lines_;
};

/// Replaces `count` adjacent lines along theta, whose nodes are `pitch` apart, by their
/// coefficients.
void solve_columns(const SplineFactors& factors, double* first, int count, std::ptrdiff_t pitch);

}  // namespace vlasta::inline codelets
