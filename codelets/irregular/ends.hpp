#pragma once

#include "codelets/irregular/axis.hpp"

// What happens at the ends of an irregular line before it is interpolated. A Line has `get` and
// `set`.
namespace vlasta::inline codelets {

template <class Line>
VLASTA_FORMULA auto apply_closure(const IrregularAxis& axis, const Line& line, int side, int row) {
  const Closure& closure = axis.closures[side];
  const double* weights = axis.tables + closure.table_at + row * closure.terms;
  decltype(line.get(0)) sum{};
  for (int term = 0; term < closure.terms; ++term)
    sum = sum + weights[term] * line.get(axis.from_end(side, term));
  return sum;
}

/// Moves the end condition of an absorbing wall to the right-hand side, before a spline's solve.
template <int Bands, class Line>
VLASTA_FORMULA void impose_end(const IrregularAxis& axis, Line& line, int side) {
  if (axis.closures[side].kind != LineEnd::absorbing) return;
  decltype(line.get(0)) values[Bands];
  VLASTA_UNROLL
  for (int row = 0; row < Bands; ++row) values[row] = apply_closure(axis, line, side, row);
  VLASTA_UNROLL
  for (int row = 0; row < Bands; ++row) line.set(axis.from_end(side, row), values[row]);
}

/// Sets the coefficient `distance` beyond an end, up to half a stencil.
template <class Line>
VLASTA_FORMULA void fill_ghost(const IrregularAxis& axis, Line& line, int side, int distance) {
  const int ghost = axis.from_end(side, -distance);
  line.set(ghost, axis.periodic()
                      ? line.get(wrap(ghost, axis.points))
                      : apply_closure(axis, line, side, axis.spline.bands + distance - 1));
}

/// A line meets that of the `opposite` velocity on a mirror, so both take their mean there.
template <class Line, class Value>
VLASTA_FORMULA void join_at_mirror(const IrregularAxis& axis, Line& line, int side,
                                   const Value& opposite) {
  if (axis.ends[side] != LineEnd::mirror) return;
  const int node = axis.from_wall(side, 0);
  line.set(node, 0.5 * (line.get(node) + opposite));
}

VLASTA_FORMULA int nodes_behind(const IrregularAxis& axis, int side) {
  return side == 0 ? axis.kept.begin : axis.points - axis.kept.end;
}

/// What a mirror shows: a node of the opposite velocity, counted inwards from that mirror. Between
/// two mirrors a line comes round to its own nodes, as they are once both have been joined.
struct Image {
  bool is_own;
  int depth;

  static VLASTA_FORMULA Image at(const IrregularAxis& axis, int side, int distance) {
    const int cells = axis.kept.size() - 1;
    const int turned = wrap(distance, 2 * cells);
    if (axis.ends[1 - side] != LineEnd::mirror || (turned > 0 && turned < cells))
      return {false, turned};
    return {true, turned == 0 ? 0 : 2 * cells - turned};
  }
};

}  // namespace vlasta::inline codelets
