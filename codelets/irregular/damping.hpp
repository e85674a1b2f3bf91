#pragma once

#include "codelets/irregular/axis.hpp"

// Absorbing walls and shocks make the grid's shortest waves. Centred schemes hardly damp those when
// the shift is small, as for slow ions, so a filter does. It leaves polynomials of the scheme's
// degree and the mass as they are, and never raises the L2 norm.
namespace vlasta::inline codelets {

/// For each node of the axis: the divided difference that starts there, scaled so that a sawtooth
/// gives 1; the inverse of the least weight under it; and the inverse of the node's own weight.
template <int Order>
struct DampingRow {
  double difference[Order + 1];
  double inverse_cell;
  double inverse_weight;
};

/// A sawtooth decays at up to twice the rate at which it would cross cells. From half a cell a step
/// on, the scheme's own damping is as strong.
template <class Value>
VLASTA_FORMULA Value damping_strength(const Value& distance, double inverse_cell) {
  return 2 * distance * larger(1 - 2 * inverse_cell * distance, Value{});
}

/// `line` has the kept nodes, from 0 on, after a shift by `distance` cells. This sets `nodes`,
/// from those up to `Order` beyond them.
template <int Order, class Line, class Value>
VLASTA_FORMULA void damp_shortest_waves(const IrregularAxis& axis, const Line& line, Range nodes,
                                        const Value& distance) {
  const auto* rows = reinterpret_cast<const DampingRow<Order>*>(axis.tables + axis.damping_at);
  const int points = axis.kept.size();
  Value values[Order + 1] = {};
  Value changes[Order + 1] = {};
  const int first = nodes.begin > Order ? nodes.begin - Order : 0;
  VLASTA_UNROLL
  for (int tap = 1; tap <= Order; ++tap) values[tap] = line.get(first + tap - 1);
  for (int node = first; node < nodes.end; ++node) {
    VLASTA_UNROLL
    for (int tap = 0; tap < Order; ++tap) {
      values[tap] = values[tap + 1];
      changes[tap] = changes[tap + 1];
    }
    values[Order] = node + Order < points ? line.get(node + Order) : Value{};
    changes[Order] = Value{};
    const DampingRow<Order>& row = rows[node];
    const Value removed = damping_strength(distance, row.inverse_cell) *
                          weighted_sum(row.difference, [&](int tap) { return values[tap]; });
    VLASTA_UNROLL
    for (int tap = 0; tap <= Order; ++tap) changes[tap] += row.difference[tap] * removed;
    if (node >= nodes.begin) line.set(node, values[0] - row.inverse_weight * changes[0]);
  }
}

}  // namespace vlasta::inline codelets
