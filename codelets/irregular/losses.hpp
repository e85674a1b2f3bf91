#pragma once

#include "codelets/irregular/shift.hpp"

// What a shift carries off an irregular line, from the coefficients near its ends.
namespace vlasta::inline codelets {

/// Through the wall at `side`, less what came in: the change of the few nodes next to the wall, and
/// what reached them from further in. `still` is the shift by nothing. A mirror gives the loss to
/// the opposite velocity, whose value on it was `opposite`.
template <class Shift, class Line, class Value>
VLASTA_FORMULA auto lost_to_wall(const IrregularAxis& axis, const Shift& shift, const Shift& still,
                                 const Line& line, int side, const Value& opposite,
                                 Share share = {}) {
  const auto rim = [&](int at) { return axis.ends[at] == LineEnd::mirror ? 1 : axis.rim; };
  const Range inner = shift.reached.overlap({axis.kept.begin + rim(0), axis.kept.end - rim(1)});
  decltype(line.get(0)) lost{};
  Range near = side == 0 ? Range{axis.kept.begin, inner.begin} : Range{inner.end, axis.kept.end};
  if (inner.empty()) {
    // The shift spans nearly the whole line, so all but the inflow is the downstream wall's.
    const auto entering =
        line.filled_with(share.index == 0 ? shift.inflow * std::fabs(shift.cells) : 0);
    if (side == shift.upstream()) return lost - entering;
    lost = entering;
    near = axis.kept;
  }
  int cells[2] = {near.begin, near.begin};
  for (int node = near.begin + share.index; node < near.end; node += share.count) {
    const auto before = still.value_at(axis, line, node, cells[0]);
    lost = lost + axis.weight(node) * (before - shift.value_at(axis, line, node, cells[1]));
    if (axis.ends[side] == LineEnd::mirror && node == axis.from_wall(side, 0))
      lost = lost + axis.weight(node) * (before - opposite);
  }
  if (inner.empty()) return lost;
  const int cut = side == 0 ? inner.begin : inner.end;
  const auto carried =
      shift.carried_past(axis, line, cut, share) - still.carried_past(axis, line, cut, share);
  return side == 0 ? lost + carried : lost - carried;
}

/// What the shifted spline puts on the nodes beyond an open end, which keep the last spacing.
/// `value_beyond(position)` gives the new value there, and the shifts lie between `least` and
/// `most`, which differ by less than the line's length.
template <class Evaluate>
VLASTA_FORMULA auto sum_beyond(const IrregularAxis& axis, double least, double most,
                               const Evaluate& value_beyond) {
  const double length = axis.node(axis.points) - axis.node(-1);
  decltype(value_beyond(0.0)) lost{};
  for (int side = 0; side < 2; ++side) {
    if (axis.is_cut[side]) continue;
    const double first = axis.node(axis.from_end(side, -1));
    const double step = first - axis.node(axis.from_end(side, 0));
    const double spacing = std::fabs(step);
    const double furthest = side == 0 ? most : -least;
    const double skipped = std::floor(std::fmax(0, (side == 0 ? least : -most) - length) / spacing);
    const int count = static_cast<int>(
        std::fmax(0, std::fmin(std::ceil(furthest / spacing) - skipped, 2 * length / spacing + 2)));
    for (int node = 0; node < count; ++node)
      lost = lost + spacing * value_beyond(first + (skipped + node) * step);
  }
  return lost;
}

/// That for one line.
template <int Taps, class Line>
VLASTA_FORMULA double lost_beyond(const IrregularAxis& axis, const Line& line, double cells) {
  return sum_beyond(axis, cells, cells, [&](double position) {
    const double foot = position + cells;
    int cell = position < 0 ? -1 : axis.points;
    if (foot <= axis.node(-1) || foot >= axis.node(axis.points)) return 0.0;
    return spline_at<Taps>(axis, line, foot, cell);
  });
}

}  // namespace vlasta::inline codelets
