#pragma once

#include <utility>

#include "codelets/common/portable.hpp"
#include "codelets/displacement/foot.hpp"
#include "codelets/interpolation/stencil.hpp"
#include "codelets/spline/factors.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// An axis along which lines are shifted.
struct SweptAxis {
  int points = 1;
  bool periodic = true;
  /// The nodes that get new values. The others are a halo: copies of another rank's nodes.
  Range kept{0, 1};
  /// Whether what crosses the first, or the last, node leaves the grid, and is counted here.
  bool spills_low = false;
  bool spills_high = false;
  /// Of the whole axis if that is periodic, even where this is only a part of it.
  int period = 1;
  SplineFactors spline;

  VLASTA_FORMULA bool spills() const { return spills_low || spills_high; }

  VLASTA_FORMULA Foot foot(double cells) const {
    return locate_foot(cells, period > 0 ? period : points, period > 0);
  }
  template <int Taps, class Real = double>
  VLASTA_FORMULA Stencil<Taps, Real> stencil(Interpolation scheme, double cells) const {
    return make_stencil<Taps, Real>(scheme, foot(cells));
  }
};

/// The coefficients of a line at any index, from those that `inside(index)` gives on the axis.
template <class Inside>
struct ExtendedLine {
  using Value = decltype(std::declval<Inside>()(0));
  const SweptAxis& axis;
  Inside inside;

  VLASTA_FORMULA Value operator()(int index) const {
    if (index >= 0 && index < axis.points) return inside(index);
    if (axis.periodic) return inside(wrap(index, axis.points));
    return outside<false>(index >= 0, index < 0 ? -index : index - axis.points + 1);
  }

  /// What a stencil at `offset`, with `weight(tap)`, puts on the nodes beyond the ends that spill.
  template <class Weight>
  VLASTA_FORMULA Value outflow(int offset, int taps, const Weight& weight) const {
    Value lost{};
    for (int end = axis.spills_low ? 0 : 1; end < (axis.spills_high ? 2 : 1); ++end) {
      // Counting inwards from this end, tap k of the nodes outside covers every coefficient before
      // `first + k`.
      const bool high = end == 1;
      const int first = high ? 1 - taps - offset : offset;
      const int start = first < 0 ? first : 0;
      Value covered = outside<true>(high, 1 - start);
      for (int index = start; index < first + taps; ++index) {
        const int tap = index - first;
        if (tap >= 0) lost = lost + weight(high ? taps - 1 - tap : tap) * covered;
        covered = covered + (*this)(high ? axis.points - 1 - index : index);
      }
    }
    return lost;
  }

 private:
  /// The coefficient at `distance` beyond an open end, or its sum with all further out.
  template <bool Sum>
  VLASTA_FORMULA Value outside(bool high, int distance) const {
    Value value{};
    if (distance > spline_reach(axis.spline.bands)) return value;
    const SplineGhost& ghost = axis.spline.ghost(distance);
    for (int band = 0; band < axis.spline.bands; ++band) {
      const auto weight = static_cast<ScalarOf<Value>>((Sum ? ghost.tail : ghost.value)[band]);
      value = value + weight * inside(high ? axis.points - 1 - band : band);
    }
    return value;
  }
};

template <class Inside>
VLASTA_FORMULA ExtendedLine<Inside> extend(const SweptAxis& axis, Inside inside) {
  return {axis, inside};
}

}  // namespace vlasta::inline codelets
