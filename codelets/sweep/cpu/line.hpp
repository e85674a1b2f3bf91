#pragma once

#include <cstddef>

#include "codelets/common/scratch.hpp"
#include "codelets/common/strip.hpp"

namespace vlasta::inline codelets {

/// The values in a cache line.
template <class Real>
inline constexpr int widest_vector = 64 / sizeof(Real);

/// The addresses of a line's nodes, which may lie in several tiles.
template <class Real>
struct Line {
  Real* const* table = nullptr;
  std::ptrdiff_t table_step = 0;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t step = 0;

  Real* operator[](int node) const { return table[node * table_step] + offset + node * step; }
  /// Writes the addresses of the first `nodes` nodes. One of the two steps is always zero.
  void list(int nodes, Real** addresses) const {
    const Line line = *this;
    if (table_step == 0) {
      Real* first = line[0];
      for (int node = 0; node < nodes; ++node) addresses[node] = first + node * line.step;
    } else {
      for (int node = 0; node < nodes; ++node)
        addresses[node] = line.table[node * line.table_step] + line.offset;
    }
  }
  /// The line `values` further along in memory.
  Line beside(std::ptrdiff_t values) const { return {table, table_step, offset + values, step}; }
  Line every(int nodes) const { return {table, nodes * table_step, offset, nodes * step}; }
  Line from(int node) const {
    return {table + node * table_step, table_step, offset + node * step, step};
  }
};

/// Finds the points of a strip without a search.
template <class Real>
class PointTable {
 public:
  static std::size_t scratch_size(int points) { return points + Scratch::slack; }

  PointTable(const StripOf<Real>& strip, int row_length, Scratch& scratch)
      : unit_(strip.cuts_only_at_multiples_of(row_length) ? row_length : 1),
        point_step_(strip.point_step),
        item_step_(strip.item_step),
        table_(scratch.take<Real*>(strip.points() / unit_)) {
    for (int tile = 0, entry = 0; tile < strip.tiles; ++tile) {
      const int count = strip.first_point[tile + 1] - strip.first_point[tile];
      for (int point = 0; point < count; point += unit_) {
        table_[entry++] = strip.values[tile] + point * point_step_;
      }
    }
  }

  /// The nodes `stride` points apart from `first_point` on, for one item.
  Line<Real> line(int first_point, int stride, int item) const {
    return {table_ + first_point / unit_, stride / unit_,
            first_point % unit_ * point_step_ + item * item_step_, stride % unit_ * point_step_};
  }

 private:
  int unit_;
  std::ptrdiff_t point_step_;
  std::ptrdiff_t item_step_;
  Real** table_;
};

/// Covers `count` things with calls of `batch.operator()<Size>(first)`, `Unroll` at a time and then
/// singly.
template <int Unroll, class Batch>
void in_batches(int count, const Batch& batch) {
  int first = 0;
  for (; first + Unroll <= count; first += Unroll) batch.template operator()<Unroll>(first);
  if constexpr (Unroll > 1) {
    for (; first < count; ++first) batch.template operator()<1>(first);
  }
}

/// Calls `action.operator()<Unroll>()` with 1, 2 or 4.
template <class Action>
void with_unroll(int unroll, const Action& action) {
  if (unroll >= 4) return action.template operator()<4>();
  if (unroll >= 2) return action.template operator()<2>();
  action.template operator()<1>();
}

}  // namespace vlasta::inline codelets
