#pragma once

#include <array>

#include "codelets/common/scratch.hpp"
#include "codelets/sweep/cpu/lookahead.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// Shifts a few lines at once along an irregular axis, in place, through a copy in double
/// precision. It adds what they lose to `sums`.
class IrregularBlock {
 public:
  static std::size_t scratch_size(const Sweep& sweep);
  IrregularBlock(const Sweep& sweep, const SweepSums& sums, Scratch& scratch);

  /// All the lines of some items, in a strip whose points are contiguous and whose rows are whole.
  template <class Real>
  void shift_items(int axis, const PointTable<Real>& points, Range items, Lookahead<Real>& ahead);
  /// The same between the mirrors of the first axis, for an item and its opposite.
  template <class Real>
  void shift_pair(const PointTable<Real>& points, std::array<int, 2> items, Lookahead<Real>& ahead);
  /// One line of some items that lie side by side. `nodes` are those of the first.
  template <class Real>
  void shift_panel(int axis, int line, const Line<Real>& nodes, Range items,
                   Lookahead<Real>& ahead);

 private:
  struct AxisState;
  struct Lines;

  /// For a sweep that has moved on to count its items from elsewhere.
  void forget_items();
  template <class Real>
  void shift_rows(int axis, const Lines& lines, Real* const* rows);
  template <class Real>
  void shift_adjacent(int axis, const Lines& lines, const Line<Real>& nodes);
  template <class Real>
  void load_edges(int axis, const Lines& lines);
  /// Fills in what lies behind the mirrors, from the `edges` of the opposite lines.
  void unfold(int index, double* edges);
  /// Returns the block that holds the results, unless they went to `target`.
  const double* process(int axis, const Lines& lines, double* const* target);
  template <int Taps, bool Uneven>
  void interpolate(int index, const Lines& lines, double* const* target);

  const Sweep& sweep_;
  const SweepSums& sums_;
  AxisState* states_ = nullptr;
  double* coefficients_ = nullptr;  ///< With room for ghosts on both sides.
  double* shifted_ = nullptr;
  double* held_[2] = {};  ///< The lines of a pair, before either is shifted.
  const double* edges_ = nullptr;
  double** shifted_nodes_ = nullptr;
  void* addresses_ = nullptr;
  Lookahead<double> ahead_;
};

}  // namespace vlasta::inline codelets
