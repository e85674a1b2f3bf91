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

Box even_box(std::span<const Axis> axes, std::span<const int> parts, int index) {
  Box box;
  for (std::size_t axis = 0; axis < axes.size(); index /= parts[axis++]) {
    box.extents[axis] = axes[axis].points;
    box.nodes[axis] = even_part(axes[axis].points, parts[axis], index % parts[axis]);
  }
  return box;
}

Box Tiling::box_of(int rank) const {
  if (!slow_ranks.empty()) return even_box(slow_axes, slow_ranks, rank - slow.owners().begin);
  Box box = even_box(slow_axes, std::vector(slow_axes.size(), 1), 0);
  const int last = static_cast<int>(slow_axes.size()) - 1;
  const Range own = slow.points_of(slow.blocks_of(rank));
  box.nodes[last] = {own.begin / box.stride(last), own.end / box.stride(last)};
  return box;
}

std::vector<int> Tiling::ranks_along(int axis, int rank) const {
  const Range owners = slow.owners();
  std::vector<int> counts = slow_ranks;
  if (counts.empty()) {
    counts.assign(slow_axes.size(), 1);
    counts.back() = owners.size();
  }
  const int stride = std::reduce(counts.begin(), counts.begin() + axis, 1, std::multiplies());
  const int own = (rank - owners.begin) / stride % counts[axis];
  std::vector<int> line;
  for (int place = 0; owners.contains(rank) && place < counts[axis]; ++place)
    line.push_back(rank + (place - own) * stride);
  return line;
}

std::vector<double> Tiling::in_stored_order(std::vector<double> arrays) const {
  if (slow_ranks.empty()) return arrays;
  std::vector<double> stored;
  for (std::size_t first = 0; first < arrays.size(); first += slow.points()) {
    for (int rank = slow.owners().begin; rank < slow.owners().end; ++rank) {
      const Box box = box_of(rank);
      for (int point = 0; point < box.points(); point += box.nodes[0].size())
        std::copy_n(&arrays[first + box.in_grid(point)], box.nodes[0].size(),
                    std::back_inserter(stored));
    }
  }
  return stored;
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
