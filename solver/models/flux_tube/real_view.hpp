#pragma once

#include <deque>
#include <vector>

#include "codelets/flux_tube/real_space.hpp"
#include "solver/models/flux_tube/batches.hpp"
#include "solver/models/flux_tube/tables.hpp"

namespace vlasta::inline models::flux_tube {

/// Shows a species' g at the points of the grid, a few z at a time.
class RealView {
 public:
  RealView(Runtime& runtime, const TubeCase& config, const TubeGrid& grid, const Batches& batches,
           Buffer& tables);

  /// Collective. A g that is one z block is transformed only once for each `step`.
  void visit(const DistributedArray& g, int species, std::int64_t step, const RowVisitor& visitor);

 private:
  /// The species' rings at which this rank takes the brackets of `z`.
  Range rings_at(int species, int z) const;
  TileRow transform(int species, Range z, const DistributedArray& columns);

  Runtime& runtime_;
  const TubeGrid& grid_;
  const Batches& batches_;
  Buffer& tables_;
  RealSpace on_cpu_;
  RealSpace on_gpu_;
  StripShape column_shape_;
  std::vector<Range> z_blocks_;  ///< Of z. They are the same on all ranks.
  std::int64_t stride_;
  std::pair<int, std::int64_t> shown_at_ = {-1, -1};  ///< The species and step.
  TileRow shown_;
  std::deque<Buffer> tiles_;  ///< One for each μ of a z block.
};

}  // namespace vlasta::inline models::flux_tube
