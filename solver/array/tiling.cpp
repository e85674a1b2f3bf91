#include "solver/array/tiling.hpp"

namespace vlasta::inline array {

Tiling Tiling::of_field(std::vector<Axis> axes, const Partition& fast, int components,
                        std::size_t extra, int levels) {
  return {.fast_axes = std::move(axes),
          .slow_axes = {index_axis("component", components), index_axis("level", levels)},
          .fast = fast,
          .slow = Partition::cut_units(levels, components, levels, 1, 1),
          .is_padded = false,
          .extra = extra};
}

TileOffsets lay_out(const Tiling& tiling, const std::function<bool(int, int)>& is_held) {
  const std::size_t stride = tiling.size_of(1);
  TileOffsets offsets;
  for (int fast = 0, held_rows = 0; fast < tiling.fast.blocks(); ++fast) {
    const std::size_t start = offsets.size;
    for (int slow = 0; slow < tiling.slow.blocks(); ++slow) {
      offsets.of_tiles.push_back(offsets.size);
      // The gap keeps a line along the slowest axis, whose step is often a power of two, in
      // different sets of the cache.
      if (is_held(fast, slow)) offsets.size += (tiling.slow.block(slow).size() | 1) * stride;
    }
    // Rows start an odd number of strides apart, which does the same for a column's pieces.
    if (offsets.size > start && offsets.size / stride % 2 != ++held_rows % 2U)
      offsets.size += stride;
  }
  return offsets;
}

}  // namespace vlasta::inline array
