#pragma once

#include <deque>
#include <vector>

#include "codelets/slab/real_space.hpp"
#include "solver/models/slab/wave_arrays.hpp"

namespace vlasta {

/// Shows the slab's g at the points of the grid, a few z at a time.
class RealView {
 public:
  RealView(Runtime& runtime, const Config& config, const SlabGrid& grid, const SlabShare& share,
           Buffer& tables);

  /// The values that it holds on this rank.
  static double size(const Config& config, const SlabGrid& grid, const SlabShare& share);
  /// Collective. A g that is one slab is transformed only once for each `step`.
  void visit(WaveArrays& arrays, std::int64_t step, const StateVisitor& visitor);

 private:
  /// The μ at which this rank takes the brackets of `z`.
  Range mus_at(int z) const;
  StateStrip transform(Range z, const std::vector<Buffers>& columns);

  Runtime& runtime_;
  const SlabGrid& grid_;
  const SlabShare& share_;
  Buffer& tables_;
  RealSpace on_cpu_;
  RealSpace on_gpu_;
  StripShape column_shape_;
  std::vector<Range> slabs_;  ///< Of z. They are the same on all ranks.
  std::int64_t stride_;
  std::int64_t shown_step_ = -1;
  StateStrip shown_;
  std::deque<Buffer> tiles_;  ///< One for each μ of a slab.
};

}  // namespace vlasta
