#pragma once

#include "codelets/common/scratch.hpp"
#include "codelets/sweep/cpu/line_block.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// Shifts one item along all its axes, a row at a time, and sums its moments on the way back. On
/// periodic axes shifts and spline solves commute, so each is done where its data is in the cache.
template <class Real>
class ItemDrift {
 public:
  static bool suits(const Sweep& sweep);
  static std::size_t scratch_size(const Sweep& sweep);
  ItemDrift(const Sweep& sweep, const StripOf<Real>& strip, LineBlock<Real>& block,
            Scratch& scratch);

  /// `rows` are the item's rows along x. `moments` is added to.
  void shift(const Line<Real>& rows, int item, double* moments);

 private:
  template <int Taps>
  void shift_with(const Line<Real>& rows, int item, double* moments);

  const Sweep& sweep_;
  LineBlock<Real>& block_;
  bool has_whole_planes_;
  int pitch_;
  Real* plane_;
  Real* volume_;
};

}  // namespace vlasta::inline codelets
