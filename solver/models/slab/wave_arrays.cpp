#include "solver/models/slab/wave_arrays.hpp"

#include <algorithm>

namespace vlasta {

SlabShare::SlabShare(const RunPlan& run_plan, int own_rank)
    : plan(run_plan),
      tiling(plan.tilings.front()),
      rank(own_rank),
      transposes(plan.ranks > 1 && !plan.uses_halos()),
      batches(tiling.slow.blocks_of(rank)),
      blocks(plan.blocks_in_row(tiling, rank).empty() ? Range{} : plan.kicked_rows(tiling, rank)),
      batches_in_row(plan.blocks_in_row(tiling, rank)) {}

WaveArrays::WaveArrays(Runtime& runtime, const SlabShare& share)
    : runtime_(runtime),
      share_(share),
      row_shape_{share.tiling.slow.edges_of(share.batches_in_row), share.tiling.fast.widest(),
                 share.tiling.stride(), 1} {
  const RunPlan& plan = share.plan;
  const Tiling& tiling = share.tiling;
  const auto is_kept = [&](int block, int batch) {
    return share.blocks.contains(block) && share.batches_in_row.contains(batch);
  };
  for (int array = 0; array < count; ++array) {
    order_.push_back(&arrays_.emplace_back(tiling, tiling.fast.blocks(), is_kept,
                                           plan.fuse && plan.gpu_workers == 0 && plan.ranks == 1));
    if (plan.tiles_travel) arrays_.back().pin();
  }
  for (std::optional<TiledArray>* visitors : {&arriving_, &leaving_}) {
    if (!share.transposes) break;
    visitors->emplace(tiling, tiling.fast.blocks(), [&](int block, int batch) {
      return share.batches.contains(batch) && !share.blocks.contains(block);
    });
    if (plan.tiles_travel) (*visitors)->pin();
  }
  for (int batch = 0; share.transposes && batch < tiling.slow.blocks(); ++batch) {
    const int taker = tiling.slow.owner(batch);
    for (int block = 0; block < tiling.fast.blocks(); ++block) {
      const int keeper = tiling.fast.owner(block);
      if (keeper == taker) continue;
      journeys_.push_back(
          {block, batch, keeper, taker, batch - tiling.slow.blocks_of(taker).begin});
    }
  }
  std::ranges::stable_sort(journeys_, {}, &Journey::turn);
}

Buffers WaveArrays::row(int array, int block) const {
  return order_[array]->row(block, share_.batches_in_row);
}

StateStrip WaveArrays::strip(int block, Range batches, const TiledArray& tiles) const {
  return strip_of(share_.tiling, block, batches, tiles.row(block, batches),
                  share_.block_options(block));
}

std::vector<StateStrip> WaveArrays::kept_strips() const {
  std::vector<StateStrip> strips;
  for (int block = share_.blocks.begin; block < share_.blocks.end; ++block)
    strips.push_back(strip(block, share_.batches_in_row, *order_[0]));
  return strips;
}

std::vector<StateStrip> WaveArrays::strips_to_write() const {
  std::vector<StateStrip> strips;
  for (int block = 0; block < share_.all_blocks().end; ++block) {
    const bool visits = share_.transposes && !share_.blocks.contains(block);
    strips.push_back(strip(block, share_.batches, visits ? *leaving_ : *order_[0]));
  }
  return strips;
}

Buffers WaveArrays::column(int array, int batch, const std::optional<TiledArray>& visitors) const {
  Buffers tiles;
  for (int block = 0; share_.batches.contains(batch) && block < share_.all_blocks().end; ++block)
    tiles.push_back(
        (share_.blocks.contains(block) ? *order_[array] : *visitors).tile(block, batch));
  return tiles;
}

Buffers WaveArrays::column_to_write(int array, int batch) const {
  return column(array, batch, leaving_);
}

std::vector<Buffers> WaveArrays::fetch_columns(int array) {
  // All tiles are ready to leave at once, and those of the first turn are needed first.
  for (const auto [block, batch, keeper, taker, turn] : journeys_)
    runtime_.move(order_[array]->tile(block, batch), keeper, arriving_->tile(block, batch), taker,
                  -turn);
  std::vector<Buffers> columns;
  for (int batch = 0; batch < share_.tiling.slow.blocks(); ++batch)
    columns.push_back(column(array, batch, arriving_));
  return columns;
}

void WaveArrays::return_columns(int array) {
  for (const auto [block, batch, keeper, taker, turn] : journeys_) {
    runtime_.move(leaving_->tile(block, batch), taker, order_[array]->tile(block, batch), keeper,
                  -max_blocks - turn);
  }
}

}  // namespace vlasta
