#pragma once

#include "codelets/sweep/cpu/line_block.hpp"

namespace vlasta::inline codelets {

/// Shifts a block of lanes along vx and vy in one pass, with a local scheme. Rows are shifted along
/// vx into a short ring, from which the rows a little behind get their final values.
template <class Real>
class LocalKick {
 public:
  static std::size_t scratch_size(const Sweep& sweep);
  LocalKick(const Sweep& sweep, const PointTable<Real>& table, LineBlock<Real>& block,
            Forecast<Real>& forecast, Scratch& scratch);

  /// It takes kicks of a cell or two, for which each row lies under its own stencil.
  bool suits(const LaneStencils<Real>& along_vy) const;
  /// `plane` counts along vz. Adds each lane's loss to `outflow`, unless it is null.
  void shift(int plane, int first_item, const LaneStencils<Real>& along_vx,
             const LaneStencils<Real>& along_vy, double* outflow);

 private:
  const Sweep& sweep_;
  const PointTable<Real>& table_;
  LineBlock<Real>& block_;
  Forecast<Real>& forecast_;
  std::ptrdiff_t slot_size_;
  Real* slots_;
  Real* row_sums_;
};

}  // namespace vlasta::inline codelets
