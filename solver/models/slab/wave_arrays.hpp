#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "codelets/common/runge_kutta.hpp"
#include "runtime/runtime.hpp"
#include "solver/models/run_plan.hpp"
#include "solver/models/state.hpp"

namespace vlasta {

/// One rank's part in the slab's tiling. A tile is a block of waves of a batch of planes. A bracket
/// takes a batch's column of tiles, and the rest of a stage a block's row.
///
/// Under the transpose exchange a rank keeps rows, and columns visit the ranks that take their
/// brackets. Otherwise it keeps the columns of some whole μ, and no tile travels.
struct SlabShare {
  SlabShare(const RunPlan& run_plan, int own_rank);

  const RunPlan& plan;
  const Tiling& tiling;
  int rank;
  bool transposes;
  Range batches;         ///< Whose brackets it takes.
  Range blocks;          ///< Whose rows it keeps,
  Range batches_in_row;  ///< and their tiles.

  Range all_blocks() const { return {0, tiling.fast.blocks()}; }
  /// A column with `planes` in each tile.
  StripShape column_shape(int planes) const {
    return {tiling.fast.edges_of(all_blocks()), planes, 1, tiling.stride()};
  }
  TaskOptions block_options(int block) const {
    return {"wave block", block, 1, plan.gpu_share.place(block, blocks)};
  }
  TaskOptions batch_options(int batch, int priority = 1) const {
    return {"batch", batch, priority, plan.gpu_share.place(batch, batches)};
  }
};

/// The slab's state, which is array 0, and the arrays that the stages of a step write: stage s
/// reads array s and writes the next.
class WaveArrays {
 public:
  static constexpr int count = RungeKuttaStage::count + 1;

  WaveArrays(Runtime& runtime, const SlabShare& share);

  /// Makes the last array the state.
  void accept_step() { std::swap(order_.front(), order_.back()); }

  Buffers row(int array, int block) const;
  const StripShape& row_shape() const { return row_shape_; }
  /// The rows of the state that this rank keeps.
  std::vector<StateStrip> kept_strips() const;

  /// Collective. Brings each column to the rank of its batch. Those of other ranks are empty.
  std::vector<Buffers> fetch_columns(int array);
  Buffers column_to_write(int array, int batch) const;
  /// Those of the state, of all this rank's batches, block by block.
  std::vector<StateStrip> strips_to_write() const;
  /// Collective. Takes back what was written to those.
  void return_columns(int array);

 private:
  /// A tile that one rank keeps, and whose bracket another takes.
  struct Journey {
    int block;
    int batch;
    int keeper;
    int taker;
    int turn;
  };

  StateStrip strip(int block, Range batches, const TiledArray& tiles) const;
  Buffers column(int array, int batch, const std::optional<TiledArray>& visitors) const;

  Runtime& runtime_;
  const SlabShare& share_;
  StripShape row_shape_;
  std::deque<TiledArray> arrays_;
  std::vector<TiledArray*> order_;
  std::optional<TiledArray> arriving_;
  std::optional<TiledArray> leaving_;
  std::vector<Journey> journeys_;  ///< Of the first batch of each rank, then the second, and so on.
};

}  // namespace vlasta
