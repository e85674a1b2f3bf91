#pragma once

#include <climits>
#include <cstddef>

#include "codelets/common/scratch.hpp"
#include "codelets/common/strip.hpp"

namespace vlasta {

/// The addresses of a line's nodes, which may lie in several tiles.
struct Line {
  double* const* table = nullptr;
  std::ptrdiff_t table_step = 0;
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t step = 0;

  double* operator[](int node) const { return table[node * table_step] + offset + node * step; }
  /// The line `values` further along in memory.
  Line beside(std::ptrdiff_t values) const { return {table, table_step, offset + values, step}; }
  Line every(int nodes) const { return {table, nodes * table_step, offset, nodes * step}; }
  Line from(int node) const {
    return {table + node * table_step, table_step, offset + node * step, step};
  }
};

/// Finds the points of a strip without a search.
class PointTable {
 public:
  static std::size_t scratch_size(int points) { return points + Scratch::slack; }

  PointTable(const Strip& strip, int row_length, Scratch& scratch)
      : unit_(strip.cuts_only_at_multiples_of(row_length) ? row_length : 1),
        point_step_(strip.point_step),
        item_step_(strip.item_step),
        table_(scratch.take<double*>(strip.points() / unit_)) {
    for (int tile = 0, entry = 0; tile < strip.tiles; ++tile) {
      const int count = strip.first_point[tile + 1] - strip.first_point[tile];
      for (int point = 0; point < count; point += unit_) {
        table_[entry++] = strip.values[tile] + point * point_step_;
      }
    }
  }

  /// The nodes `stride` points apart from `first_point` on, for one item.
  Line line(int first_point, int stride, int item) const {
    return {table_ + first_point / unit_, stride / unit_,
            first_point % unit_ * point_step_ + item * item_step_, stride % unit_ * point_step_};
  }

  std::ptrdiff_t entries(int points) const { return points / unit_; }

 private:
  int unit_;
  std::ptrdiff_t point_step_;
  std::ptrdiff_t item_step_;
  double** table_;
};

/// Fetches what will be worked on next, in step with the work, so that memory is never idle while a
/// core computes. The hardware does not foresee strides this long.
class Lookahead {
 public:
  Lookahead() = default;
  /// `width` values at each of the first `nodes` nodes of `line`, over the time that it takes to
  /// pass over as many values `passes` times.
  Lookahead(const Line& line, int nodes, int width, int passes)
      : line_(line), nodes_(nodes), width_(width), period_(passes * lane_block) {}

  /// Makes it `lines` lines, each `entries` further on in their table.
  void go_on_for(int lines, std::ptrdiff_t entries) {
    lines_left_ = lines - 1;
    next_line_ = entries;
  }

  /// After work on this many values.
  void cover(int values) {
    for (owed_ += values; owed_ > 0; owed_ -= period_) {
      if (next_ >= end_ && !turn_to_next_node()) return;
      __builtin_prefetch(next_, 0, 2);
      __builtin_prefetch(next_ + lane_block / 2, 0, 2);
      next_ += lane_block;
    }
  }

 private:
  bool turn_to_next_node() {
    if (node_ == nodes_) {
      if (lines_left_ <= 0) return owed_ = INT_MIN, false;
      --lines_left_;
      line_.table += next_line_;
      node_ = 0;
    }
    next_ = line_[node_++];
    end_ = next_ + width_;
    return true;
  }

  Line line_;
  int nodes_ = 0;
  int width_ = 0;
  int period_ = 0;
  int lines_left_ = 0;
  std::ptrdiff_t next_line_ = 0;
  int node_ = 0;
  int owed_ = 0;
  const double* next_ = nullptr;
  const double* end_ = nullptr;
};

/// Calls `action.operator()<Unroll>()` with 1, 2 or 4.
template <class Action>
void with_unroll(int unroll, const Action& action) {
  if (unroll >= 4) return action.template operator()<4>();
  if (unroll >= 2) return action.template operator()<2>();
  action.template operator()<1>();
}

}  // namespace vlasta
