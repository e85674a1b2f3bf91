#pragma once

#include <algorithm>
#include <utility>

#include "codelets/sweep/cpu/line.hpp"

namespace vlasta::inline codelets {

/// Fetches what will be worked on next, in step with the work, so that memory is never idle while a
/// core computes. The hardware does not foresee strides this long. Inner loops work on a copy, so
/// it is kept to a few registers.
template <class Real>
class Lookahead {
 public:
  Lookahead() = default;
  Lookahead(const Real* const* first, const Real* const* end, int passes)
      : next_(first), end_(end), period_(passes * lane_block_of<Real>) {}

  /// After work on this many values.
  void cover(int values) {
    for (owed_ += values; owed_ > 0 && next_ != end_; owed_ -= period_, ++next_) {
      __builtin_prefetch(*next_);
      __builtin_prefetch(*next_ + lane_block_of<Real> / 2);
    }
  }

 private:
  const Real* const* next_ = nullptr;
  const Real* const* end_ = nullptr;
  std::ptrdiff_t owed_ = 0;
  int period_ = 0;
};

/// Gathers the addresses for a Lookahead.
template <class Real>
class Forecast {
 public:
  /// In blocks of lanes. More would not stay in the cache until its turn.
  static constexpr int capacity = 4096;
  static constexpr std::size_t scratch_size = capacity + Scratch::slack;

  explicit Forecast(Scratch& scratch) : blocks_(scratch.take<Real*>(capacity)) {}

  /// `width` values at each of the first `nodes` nodes of `line`.
  void add(const Line<Real>& line, int nodes, int width) {
    if (width <= lane_block_of<Real>) {
      nodes = std::min(nodes, capacity - count_);
      line.list(nodes, blocks_ + count_);
      count_ += nodes;
      return;
    }
    for (int node = 0; node < nodes && count_ < capacity; ++node) {
      const int count = std::min(divide_up(width, lane_block_of<Real>), capacity - count_);
      Real* values = line[node];
      for (std::ptrdiff_t block = 0; block < count; ++block)
        blocks_[count_++] = values + block * lane_block_of<Real>;
    }
  }

  /// Spreads all that was added over the time of `passes` passes over as many values.
  Lookahead<Real> take(int passes) { return {blocks_, blocks_ + std::exchange(count_, 0), passes}; }

 private:
  Real** blocks_;
  int count_ = 0;
};

}  // namespace vlasta::inline codelets
