#pragma once

#include <deque>
#include <vector>

#include "codelets/slab/real_space.hpp"
#include "solver/models/slab/batches.hpp"
#include "solver/models/slab/tables.hpp"

namespace vlasta::inline models::slab {

/// Shows the slab's g at the points of the grid, a few z at a time.
class RealView {
 public:
  RealView(Runtime& runtime, const SlabConfig& config, const SlabGrid& grid, const Batches& batches,
           Buffer& tables);

  /// Collective. A g that is one z block is transformed only once for each `step`.
  void visit(const DistributedArray& g, std::int64_t step, const RowVisitor& visitor);

 private:
  /// The μ at which this rank takes the brackets of `z`.
  Range mus_at(int z) const;
  TileRow transform(Range z, const DistributedArray& columns);

  Runtime& runtime_;
  const SlabGrid& grid_;
  const Batches& batches_;
  Buffer& tables_;
  RealSpace on_cpu_;
  RealSpace on_gpu_;
  StripShape column_shape_;
  std::vector<Range> z_blocks_;  ///< Of z. They are the same on all ranks.
  std::int64_t stride_;
  std::int64_t shown_step_ = -1;
  TileRow shown_;
  std::deque<Buffer> tiles_;  ///< One for each μ of a z block.
};

}  // namespace vlasta::inline models::slab
