#pragma once

#include "solver/array/distributed_array.hpp"

namespace vlasta::inline models::flux_tube {

/// A tile is a block of waves of a batch of planes. A bracket takes a batch's column of
/// tiles, and the rest of a stage a block's row. Under the transpose exchange ranks keep rows, and
/// this brings each column to the rank that takes its batch. Otherwise no tile travels.
class Batches {
 public:
  /// For any array that is tiled as `state`.
  explicit Batches(const DistributedArray& state)
      : arriving_(state.on(state.context().plan.column_grid())),
        leaving_(state.on(arriving_.grid())) {}

  /// Those of this rank.
  Range own() const { return arriving_.own_columns(); }
  const Tiling& tiling() const { return arriving_.tiling(); }

  /// Collective. All tiles are ready to leave at once, and each rank's first batch is needed first.
  DistributedArray fetch(const DistributedArray& array) const {
    DistributedArray columns = array.on(arriving_.grid(), &arriving_);
    redistribute(array, columns, [&](int, int batch) { return -turn_of(batch); });
    return columns;
  }
  DistributedArray to_write(const DistributedArray& array) const {
    return array.on(leaving_.grid(), &leaving_);
  }
  /// Collective. Takes back what was written there.
  void hand_back(const DistributedArray& array) const {
    redistribute(to_write(array), array,
                 [&](int, int batch) { return -max_blocks - turn_of(batch); });
  }

 private:
  int turn_of(int batch) const {
    return batch - tiling().slow.blocks_of(tiling().slow.owner(batch)).begin;
  }

  DistributedArray arriving_;
  DistributedArray leaving_;
};

}  // namespace vlasta::inline models::flux_tube
