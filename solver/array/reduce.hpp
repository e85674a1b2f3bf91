#pragma once

#include <deque>

#include "solver/array/distributed_array.hpp"

namespace vlasta::inline array {

/// Adds up terms that the tasks of all ranks write, in a fixed order, and gives every rank the sum.
class Reduction {
 public:
  /// The terms come from an array on `grid`. This rank writes so many for each tile of the sum in
  /// its own rows, perhaps none. The entry `minimum_at` of a tile takes their least value.
  Reduction(const Context& context, const std::string& label, Tiling sum, const RankGrid& grid,
            int terms, std::int64_t minimum_at = -1);

  Buffer& term(int index, int row = 0, int column = 0) const {
    return *terms_[row * sum_.tiling().slow.blocks() + column][index];
  }
  /// Every rank calls it, after submitting the tasks that write the terms of these columns.
  void reduce(int priority = 2, std::optional<Range> columns = {});
  /// The same for the ranks that hold the terms' array, and which alone get the sum.
  void reduce_among_holders(Range columns);
  /// For the ranks that hold a part of one row of the terms' array: gives just them its sum.
  Buffer& reduce_row(int row);
  const DistributedArray& sum() const { return sum_; }

 private:
  void add_up(int row, int column, int priority, Range readers);

  DistributedArray sum_;
  DistributedArray own_sum_;  ///< The rows that this rank adds up.
  Range
      writers_;  ///< The ranks whose terms are added up: just this one, unless slow blocks are cut.
  bool spans_ranks_;
  std::int64_t minimum_at_;
  std::deque<Buffer> buffers_;
  std::vector<Buffers> terms_;  ///< For each tile: this rank's, and then the sums of its children.
};

/// Gives every rank the values that `root` has.
void broadcast(Runtime& runtime, Buffer& buffer, int priority, int root = 0,
               std::optional<Range> ranks = {});

/// The largest size among `values` on any rank. Collective.
double largest_on_any_rank(const World& world, std::span<const double> values);

}  // namespace vlasta::inline array
