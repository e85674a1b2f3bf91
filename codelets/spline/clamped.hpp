#pragma once

#include <vector>

#include "codelets/common/portable.hpp"
#include "codelets/displacement/foot.hpp"
#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {

/// On a line that ends at its first and last node, the stencil stops at the ends: the outermost
/// cells take the polynomial of the first cell that has a whole one. That keeps the full order, and
/// for a spline it is the not-a-knot condition. `position` is in cells, from 0 to `points - 1`.
template <int Taps>
VLASTA_FORMULA Foot clamped_foot(double position, int points) {
  const int last = points - 1 - Taps / 2;
  int cell = static_cast<int>(position);
  cell = cell < Taps / 2 - 1 ? Taps / 2 - 1 : cell;
  cell = cell > last ? last : cell;
  return {cell, position - cell};
}

/// A clamped spline's matrix differs from an open one's only in `bands` rows at each end. So the
/// open factors solve it, once those rows' values have been shifted: the Schur complement of the
/// end conditions, applied to the values within reach.
struct ClampedEnds {
  int points = 0;
  int terms = 0;
  const double* table = nullptr;

  /// The node that `row` is, counted inwards from the low or the high end.
  VLASTA_FORMULA int node(bool high, int row) const { return high ? points - 1 - row : row; }

  /// What to add to that node. Find all shifts of a line before applying any.
  template <class Line>
  VLASTA_FORMULA auto shift(const Line& line, bool high, int row) const -> decltype(line.get(0)) {
    const double* weights = table + static_cast<std::ptrdiff_t>(row) * terms;
    decltype(line.get(0)) even{};
    decltype(line.get(0)) odd{};
    int term = terms - 1;
    for (; term > 0; term -= 2) {
      even = even + weights[term] * line.get(node(high, term));
      odd = odd + weights[term - 1] * line.get(node(high, term - 1));
    }
    if (term == 0) even = even + weights[0] * line.get(node(high, 0));
    return even + odd;
  }

  template <int Bands, class Line>
  VLASTA_FORMULA void apply(Line& line) const {
    decltype(line.get(0)) shifts[2 * Bands];
    for (int index = 0; index < 2 * Bands; ++index)
      shifts[index] = shift(line, index % 2 == 1, index / 2);
    for (int index = 0; index < 2 * Bands; ++index) {
      const int at = node(index % 2 == 1, index / 2);
      line.set(at, line.get(at) + shifts[index]);
    }
  }
};

/// Appends its table to `tables`. The line has at least as many points as the spline has taps.
ClampedEnds clamp_spline(int bands, int points, std::vector<double>& tables);

}  // namespace vlasta::inline codelets
