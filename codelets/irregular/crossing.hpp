#pragma once

#include "codelets/irregular/ends.hpp"
#include "codelets/irregular/shift.hpp"
#include "codelets/limiter/borrow.hpp"

// Interpolation alone moves a little more or less through a wall than really crosses it: a node
// takes the inflow at once, however short the shift. These give the difference back to the line.
namespace vlasta::inline codelets {

struct Crossing {
  double counted = 0;  ///< What the wall absorbs, or what a mirror passes to the opposite velocity.
  double excess = 0;   ///< The mass that the line gets back,
  int depth = 0;       ///< at this many nodes from the wall.
};

namespace crossing_detail {

/// Of the node whose share of the axis holds the point `distance` from the wall.
VLASTA_FORMULA int depth_at(const IrregularAxis& axis, int side, double distance) {
  int depth = 0;
  for (; depth + 1 < axis.kept.size(); ++depth) {
    distance -= axis.weight(axis.from_wall(side, depth));
    if (distance < 0) break;
  }
  return depth;
}

/// The mass that a shift can carry to a mirror, on the side that it comes from. A line and its
/// opposite find the same.
template <class Shift, class Line>
VLASTA_FORMULA double within_reach(const IrregularAxis& axis, const Shift& still, const Line& line,
                                   int side, double distance, bool is_behind) {
  double mass = 0;
  double left = distance + 1;
  for (int depth = 0, cell = axis.from_wall(side, 0);
       left > 0 && depth <= nodes_behind(axis, side) && depth < axis.kept.size(); ++depth) {
    const double weight = axis.weight(axis.from_wall(side, depth));
    const auto stencil =
        still.stencil_of(axis, axis.from_wall(side, is_behind ? -depth : depth), cell);
    mass += std::fmin(weight, left) *
            stencil.apply([&](int tap) { return line.get(stencil.offset + tap); });
    left -= weight;
  }
  return std::fmax(mass, 0);
}

}  // namespace crossing_detail

/// `lost` is what `lost_to_wall` gave for the same arguments. If `positive`, nothing moves against
/// the velocity.
template <class Shift, class Line>
VLASTA_FORMULA Crossing find_crossing(const IrregularAxis& axis, const Shift& shift,
                                      const Shift& still, const Line& line, int side,
                                      double opposite, double lost, bool positive) {
  const double distance = std::fabs(shift.cells);
  const bool is_upstream = side == shift.upstream();
  if (axis.ends[side] == LineEnd::absorbing && is_upstream)
    return {0, lost + shift.inflow * distance, crossing_detail::depth_at(axis, side, distance)};
  if (!positive) return {lost};
  if (axis.ends[side] == LineEnd::absorbing) return {std::fmax(lost, 0), std::fmin(lost, 0)};

  const int node = axis.from_wall(side, 0);
  int cell = node;
  const double joined = axis.weight(node) * (still.value_at(axis, line, node, cell) - opposite);
  const double sign = is_upstream ? -1 : 1;
  const double wanted = sign * (lost - joined);
  const double most = crossing_detail::within_reach(axis, still, line, side, distance, is_upstream);
  const double excess = sign * (wanted - std::fmin(std::fmax(wanted, 0), most));
  return {lost - excess, excess};
}

/// For a `line` of results, with the kept nodes from 0 on.
template <class Line>
VLASTA_FORMULA void return_excess(const Line& line, int points, int side,
                                  const Crossing& crossing) {
  if (crossing.excess == 0) return;
  const int node = side == 0 ? crossing.depth : points - 1 - crossing.depth;
  line.set(node, line.get(node) + crossing.excess / line.weight(node));
}

/// Makes those `nodes` of such a line non-negative. If it has too little for that, a wall has
/// absorbed too much.
template <class Line>
VLASTA_FORMULA void keep_positive(const IrregularAxis& axis, const Line& line, Range nodes,
                                  int downstream, Crossing& crossing) {
  const double unpaid = borrow_from_neighbours(line, axis.kept.size(), axis.periodic(), nodes);
  if (axis.ends[downstream] == LineEnd::absorbing)
    crossing.counted = std::fmax(crossing.counted - unpaid, 0);
}

}  // namespace vlasta::inline codelets
