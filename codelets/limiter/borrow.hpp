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
  const int furthest = periodic ? (points - 1) / 2 : points - 1;
  double unpaid = 0;
  for (int node = nodes.begin; node < nodes.end; ++node) {
    if (!(line.get(node) < 0)) continue;
    double debt = -line.get(node) * std::fmax(line.weight(node), 0);
    line.set(node, 0);
    for (int distance = 1; distance <= furthest && debt > 0 && unpaid == 0; ++distance) {
      int lenders[2] = {node - distance, node + distance};
      double held = 0;
      for (int& lender : lenders) {
        if (periodic) lender = wrap(lender, points);
        if (lender >= 0 && lender < points && line.get(lender) > 0 && line.weight(lender) > 0) {
          held += line.get(lender) * line.weight(lender);
        } else {
          lender = -1;
        }
      }
      for (const int lender : lenders) {
        if (lender >= 0) line.set(lender, debt < held ? line.get(lender) * (1 - debt / held) : 0);
      }
      debt = std::fmax(debt - held, 0);
    }
    unpaid += debt;
  }
  return unpaid;
}

}  // namespace vlasta
