#include <utility>

#include "solver/models/state.hpp"

namespace vlasta {

StateStrip strip_of(const Tiling& tiling, int space_block, Range velocity_blocks, Buffers tiles,
                    const TaskOptions& options) {
  const Range points = tiling.fast.block(space_block);
  return {
      tiling.slow.points_of(velocity_blocks).begin,
      points.begin,
      {tiling.slow.edges_of(velocity_blocks), points.size(), tiling.stride(), 1, tiling.precision},
      std::move(tiles),
      options};
}

std::vector<StateStrip> strips_in(const TiledArray& array, const Tiling& tiling,
                                  Range velocity_blocks,
                                  const std::function<TaskOptions(int)>& options_of) {
  std::vector<StateStrip> strips;
  strips.reserve(tiling.fast.blocks());
  for (int row = 0; row < tiling.fast.blocks(); ++row)
    strips.push_back(
        strip_of(tiling, row, velocity_blocks, array.row(row, velocity_blocks), options_of(row)));
  return strips;
}

}  // namespace vlasta
