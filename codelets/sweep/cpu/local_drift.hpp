#pragma once

#include "codelets/common/scratch.hpp"
#include "codelets/sweep/cpu/line.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta {

/// Shifts one item along all its axes with a local scheme, a row at a time, and sums its moments on
/// the way back. Every value of an item moves alike, so nothing has to be transposed.
class LocalDrift {
 public:
  static bool suits(const Sweep& sweep);
  static std::size_t scratch_size(const Sweep& sweep);
  LocalDrift(const Sweep& sweep, Scratch& scratch);

  /// `rows` are the item's rows along x. `moments` is added to.
  void shift(const Line& rows, int item, double* moments, Lookahead& ahead);

 private:
  template <int Taps>
  void shift_with(const Line& rows, int item, double* moments, Lookahead& ahead);

  const Sweep& sweep_;
  int pitch_;
  double* seam_;
  double* plane_;
  double* volume_;
};

}  // namespace vlasta
