#pragma once

#include <cmath>
#include <type_traits>

#include "codelets/common/portable.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Nodes this far apart share no neighbour, so they can settle their dips at the same time.
inline constexpr int dip_rounds = 3;

/// Raises a negative `node` to zero if the two beside it hold enough, and returns its value. That
/// mends nearly all dips, and is done for the nodes of each remainder of `dip_rounds` in turn.
/// A spline ripples far into a vacuum: beside the `largest` value of the line, most of that is less
/// than a rounding, and needs no mass.
template <class Line, class Value>
VLASTA_FORMULA Value settle_dip(const Line& line, int points, bool periodic, int node,
                                const Value& largest) {
  // GCC goes lane by lane on AVX-512 where two choices share an arm, so sums part them.
  const Value zero{};
  const Value own = line.get(node);
  const Value dip = own < -1e-18 * largest ? own : zero;
  Value value = larger(own, zero) + dip;
  const bool has_left = node > 0;
  const bool has_right = node + 1 < points;
  bool borrows = !periodic || (has_left && has_right);
  if constexpr (std::is_same_v<Value, double>) borrows = borrows && dip < 0;
  if (borrows) {
    const double weights[2] = {has_left ? line.weight(node - 1) : 0,
                               has_right ? line.weight(node + 1) : 0};
    const Value beside[2] = {weights[0] > 0 ? line.get(node - 1) : zero,
                             weights[1] > 0 ? line.get(node + 1) : zero};
    const Value spare[2] = {larger(beside[0], zero), larger(beside[1], zero)};
    const Value held = weights[0] * spare[0] + weights[1] * spare[1];
    const Value debt = -larger(line.weight(node), 0.0) * dip;
    const Value share = debt < held ? debt / held : zero;
    if (weights[0] > 0) line.set(node - 1, beside[0] - share * spare[0]);
    if (weights[1] > 0) line.set(node + 1, beside[1] - share * spare[1]);
    value = debt < held ? value - dip : value;
  }
  line.set(node, value);
  return value;
}

/// Raises each negative value among `nodes` to zero, with mass from the nearest positive ones.
/// Returns the mass that the line could not give. A Line has `get`, `set` and `weight`.
template <class Line>
VLASTA_FORMULA double borrow_from_neighbours(const Line& line, int points, bool periodic,
                                             Range nodes) {
  const auto at = [&](int node) { return periodic ? wrap(node, points) : node; };
  const auto holds = [&](int node) {
    const double value = line.get(at(node));
    return value > 0 ? std::fmax(value * line.weight(at(node)), 0) : 0;
  };
  double unpaid = 0;
  // Nothing is left to lend between these two and the node.
  int left = nodes.begin - 1;
  int right = nodes.begin;
  for (int node = nodes.begin; node < nodes.end; ++node) {
    const double value = line.get(node);
    if (value > 0) left = node;
    if (!(value < 0)) continue;
    double debt = -value * std::fmax(line.weight(node), 0);
    line.set(node, 0);
    const int reach = (points - 1) / 2;
    const Range lenders = periodic ? Range{node - reach, node + reach + 1} : Range{0, points};
    if (right <= node) right = node + 1;
    while (debt > 0 && (lenders.contains(left) || lenders.contains(right))) {
      const bool asks_left =
          lenders.contains(left) && (node - left <= right - node || !lenders.contains(right));
      const bool asks_right =
          lenders.contains(right) && (right - node <= node - left || !asks_left);
      const double held[2] = {asks_left ? holds(left) : 0, asks_right ? holds(right) : 0};
      const double both = held[0] + held[1];
      const double kept = debt < both ? 1 - debt / both : 0;
      if (held[0] > 0) line.set(at(left), kept * line.get(at(left)));
      if (held[1] > 0) line.set(at(right), kept * line.get(at(right)));
      debt = std::fmax(debt - both, 0);
      if (asks_left && kept * held[0] == 0) --left;
      if (asks_right && kept * held[1] == 0) ++right;
    }
    unpaid += debt;
  }
  return unpaid;
}

}  // namespace vlasta::inline codelets
