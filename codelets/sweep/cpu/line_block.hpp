#pragma once

#include <span>

#include "codelets/common/scratch.hpp"
#include "codelets/sweep/cpu/lane_stencils.hpp"
#include "codelets/sweep/cpu/lookahead.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

template <class Vector>
using Lanes = Pack<Vector, lane_block_of<ScalarOf<Vector>> / lanes_of<Vector>>;

template <class Real>
using LaneGroup = typename LaneStencils<Real>::Group;

/// A block holds `lane_block_of<Real>` values a node.
template <class Real>
Real* node_of(Real* block, int node) {
  return block + static_cast<std::ptrdiff_t>(node) * lane_block_of<Real>;
}

/// Shifts up to a block of lines at once, in place, through a copy that stays in the first cache.
template <class Real>
class LineBlock {
 public:
  static std::size_t scratch_size(const Sweep& sweep);
  LineBlock(const Sweep& sweep, Scratch& scratch);

  /// Lines that lie side by side in memory. Adds each lane's loss to `outflow`, unless it is null.
  void shift_adjacent(int axis, const Line<Real>& first, int lanes,
                      const LaneStencils<Real>& stencils, double* outflow);
  /// The same for a full block of lines, whose results go to the block `target` unless it is null.
  void shift_into(int axis, const Line<Real>& first, Real* target,
                  const LaneStencils<Real>& stencils, double* outflow);
  /// Lines that are each contiguous.
  void shift_rows(int axis, std::span<Real* const> rows, const LaneStencils<Real>& stencils,
                  double* outflow);

  /// These only replace values by spline coefficients: of rows, or of adjacent lines whose nodes
  /// are `pitch` apart.
  void solve_rows(int axis, std::span<Real* const> rows);
  void solve_in_place(int axis, Real* first, std::ptrdiff_t pitch);

  /// The same for one long periodic row, whose parts share the lanes. It starts `row_margin` values
  /// after `room`, has as many free after its end, and ends up at `room`.
  static constexpr int row_margin = round_up(spline_reach(max_bands), lane_block);
  void solve_long_row(Real* room);

  /// How often the shift of a line passes over its values.
  int passes_a_line() const { return sweep_.solves_splines() ? 3 : 2; }

  Lookahead<Real> ahead;

 private:
  /// Returns where the results lie.
  Real* process(const SweptAxis& axis, const LaneStencils<Real>& stencils, double* outflow);
  /// Into the block, from `nodes_` if `gathers`.
  void solve(const SplineFactors& factors, bool gathers);
  void aim_at(Real* block, int nodes);
  /// Writes to `nodes_`.
  void interpolate(const SweptAxis& axis, const LaneStencils<Real>& stencils, double* outflow);

  /// As `extend_block` on the coefficients, with or without the limiter.
  void extend(const SweptAxis& axis, const LaneGroup<Real>& group, Range nodes, double* outflow);

  /// For lines that no cache holds: a part at a time. Returns whether it could.
  bool shift_in_parts(const SweptAxis& axis, const Line<Real>& lines,
                      const LaneStencils<Real>& stencils, double* outflow);
  void interpolate_scattered(const SweptAxis& axis, const LaneStencils<Real>& stencils,
                             double* outflow);
  /// Gives `nodes` their values from the block `source`, whose first node is under their first tap.
  void apply(const LaneGroup<Real>& group, const Real* source, Range nodes, bool accumulate);

  const Sweep& sweep_;
  Real* coefficients_;  ///< Node by node, with room for ghost nodes on both sides.
  Real* shifted_;
  Real** nodes_;  ///< Where the nodes of the lines are read or written.
};

/// Fills the ghost nodes among `nodes`, and adds the group's outflow to `outflow` unless null.
template <class Real>
void extend_block(const SweptAxis& axis, const LaneGroup<Real>& group, Range nodes, Real* block,
                  double* outflow);

}  // namespace vlasta::inline codelets
