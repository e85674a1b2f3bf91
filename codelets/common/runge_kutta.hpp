#pragma once

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

/// The classical fourth-order Runge-Kutta method, as one pass a stage over four arrays. Array 0 is
/// the state; stage s takes the rate of array s, and writes the next array, or at last array 0.
struct RungeKuttaStage {
  static constexpr int count = 4;
  /// The largest frequency times dt that it keeps stable.
  static constexpr double limit = 2.8284271247461903;

  int index = 0;
  double dt = 0;

  VLASTA_FORMULA bool is_last() const { return index == count - 1; }
  VLASTA_FORMULA int target() const { return is_last() ? 0 : index + 1; }
  VLASTA_FORMULA double step() const { return dt * (index < 2 ? 0.5 : (is_last() ? 1.0 / 6 : 1)); }

  /// What `step()` times the rate is added to. `own` is the value in this stage's array, and
  /// `earlier(s)` gives that in an array before it.
  template <class Value, class Earlier>
  VLASTA_FORMULA Value start(const Value& own, const Earlier& earlier) const {
    if (index == 0) return own;
    const Value state = earlier(0);
    if (!is_last()) return state;
    return state + (1.0 / 3) * ((earlier(1) - state) + 2.0 * (earlier(2) - state) + (own - state));
  }
};

}  // namespace vlasta::inline codelets
