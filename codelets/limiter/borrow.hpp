#pragma once

#include <cmath>

#include "codelets/common/portable.hpp"
#include "runtime/range.hpp"

namespace vlasta {

/// A spline ripples far into a vacuum. Beside the `largest` value of its line, most of that is less
/// than a rounding, and needs no mass to raise it to zero.
template <class Value>
VLASTA_FORMULA Value without_faint_dip(const Value& value, const Value& largest) {
  return value < -1e-18 * largest ? value : larger(value, Value{});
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

}  // namespace vlasta
