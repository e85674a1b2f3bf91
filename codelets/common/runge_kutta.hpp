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
    return start<double>(own, earlier, [](const Value& value) { return value; });
  }

  /// The next array's value in Lawson's method, which takes a linear part of the equation exactly:
  /// `turn` advances a value by that part alone over half a step, and `rate` has the rest.
  template <class Real, class Value, class Earlier, class Turn>
  VLASTA_FORMULA Value next(const Value& own, const Value& rate, const Earlier& earlier,
                            const Turn& turn) const {
    const Value sum = start<Real>(own, earlier, turn) + static_cast<Real>(step()) * rate;
    return index % 2 == 0 ? turn(sum) : sum;
  }

 private:
  template <class Real, class Value, class Earlier, class Turn>
  VLASTA_FORMULA Value start(const Value& own, const Earlier& earlier, const Turn& turn) const {
    if (index == 0) return own;
    const Value middle = turn(earlier(0));
    if (!is_last()) return middle;
    const Value end = turn(middle);
    return end + Real(1.0 / 3) *
                     (turn((earlier(1) - middle) + Real{2} * (earlier(2) - middle)) + (own - end));
  }
};

}  // namespace vlasta::inline codelets
