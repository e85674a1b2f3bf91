#include "runtime/tiled_array.hpp"

#include <algorithm>
#include <numeric>

namespace vlasta {
namespace {

int product(std::span<const int> extents) {
  return std::accumulate(extents.begin(), extents.end(), 1, std::multiplies<>());
}

}  // namespace

Partition::Partition(int units, int unit, int blocks, int ranks, int edge, int grain) {
  const int owners = std::min(ranks, units / grain);
  blocks = std::clamp(blocks, owners, units);
  for (int rank = 0; rank < owners; ++rank) {
    // Ranks get equal shares of the points, whatever their shares of the blocks.
    const Range grains = even_part(units / grain, owners, rank);
    const Range share{grains.begin * grain, grains.end * grain};
    const int count = blocks == units
                          ? share.size()
                          : std::min(even_part(blocks, owners, rank).size(), share.size());
    const auto append = [&](Range part, int parts) {
      for (int block = 0; block < parts; ++block)
        edges_.push_back((part.begin + even_part(part.size(), parts, block).end) * unit);
    };
    const Range inner{share.begin + edge, share.end - edge};
    if (edge > 0 && count >= 8 && inner.size() >= 2 * edge) {
      append({share.begin, inner.begin}, 1);
      append(inner, std::min(count - 2, inner.size()));
      append({inner.end, share.end}, 1);
    } else {
      append(share, count);
    }
    first_blocks_.push_back(this->blocks());
  }
  first_blocks_.resize(ranks + 1, this->blocks());
}

Partition Partition::cut(std::span<const int> extents, int blocks, int ranks) {
  std::size_t uncut = extents.size() - 1;
  while (uncut > 0 && product(extents.subspan(uncut)) < std::max(blocks, ranks)) --uncut;
  return {product(extents.subspan(uncut)), product(extents.first(uncut)), blocks, ranks, 0};
}

Partition Partition::cut_slabs(std::span<const int> extents, int blocks, int ranks, int edge) {
  return {extents.back(), product(extents.first(extents.size() - 1)), blocks, ranks, edge};
}

Partition Partition::cut_units(int units, int unit, int blocks, int ranks, int grain) {
  return {units, unit, blocks, ranks, 0, grain};
}

int Partition::widest() const {
  int widest = 0;
  for (int index = 0; index < blocks(); ++index) widest = std::max(widest, block(index).size());
  return widest;
}

int Partition::owner(int block) const {
  return static_cast<int>(std::ranges::upper_bound(first_blocks_, block) - first_blocks_.begin()) -
         1;
}

std::vector<int> Partition::edges_of(Range blocks) const {
  std::vector<int> edges;
  for (int index = blocks.begin; index <= blocks.end; ++index) {
    edges.push_back(edges_[index] - edges_[blocks.begin]);
  }
  return edges;
}

std::int64_t padded_stride(int columns, Precision precision) {
  const std::int64_t granule = 128 / bytes_of(precision);
  return (divide_up<std::int64_t>(columns, granule) | 1) * granule;
}

TileOffsets lay_out(const Tiling& tiling, int fast_blocks,
                    const std::function<bool(int, int)>& is_held) {
  const std::size_t stride = tiling.size_of(1);
  TileOffsets offsets;
  for (int fast = 0; fast < fast_blocks; ++fast) {
    // Rows start an odd number of strides apart, which keeps a column's pieces in different sets.
    if (offsets.size / stride % 2 != fast % 2U) offsets.size += stride;
    for (int slow = 0; slow < tiling.slow.blocks(); ++slow) {
      offsets.of_tiles.push_back(offsets.size);
      // The gap does the same for a line along the slowest axis, whose step is often a power of
      // two.
      if (is_held(fast, slow)) offsets.size += (tiling.slow.block(slow).size() | 1) * stride;
    }
  }
  return offsets;
}

TiledArray::TiledArray(const Tiling& tiling, int fast_blocks,
                       const std::function<bool(int, int)>& is_held, bool phased)
    : slow_blocks_(tiling.slow.blocks()) {
  const TileOffsets offsets = lay_out(tiling, fast_blocks, is_held);
  const std::size_t stride = tiling.size_of(1);
  const std::size_t capacity = tiling.tile_capacity();
  memory_ = std::make_shared<HostMemory>(offsets.size);
  const auto phases = phased ? std::make_shared<Phases>() : nullptr;
  tiles_.resize(offsets.of_tiles.size());
  for (int tile = 0; tile < std::ssize(tiles_); ++tile) {
    const int slow = tile % slow_blocks_;
    if (!is_held(tile / slow_blocks_, slow)) continue;
    const std::size_t size = tiling.slow.block(slow).size() * stride;
    const std::size_t offset = offsets.of_tiles[tile];
    tiles_[tile] = phased ? std::make_unique<Buffer>(memory_, offset, size, phases)
                          : std::make_unique<Buffer>(memory_, offset, size, capacity);
  }
}

Buffer* TiledArray::tile(int fast_block, int slow_block) const {
  return tiles_[fast_block * slow_blocks_ + slow_block].get();
}

Buffers TiledArray::row(int fast_block, Range slow_blocks) const {
  Buffers tiles;
  for (int slow = slow_blocks.begin; slow < slow_blocks.end; ++slow) {
    tiles.push_back(tile(fast_block, slow));
  }
  return tiles;
}

Buffers TiledArray::column(int slow_block) const {
  Buffers tiles;
  for (std::size_t at = slow_block; at < tiles_.size(); at += slow_blocks_) {
    tiles.push_back(tiles_[at].get());
  }
  return tiles;
}

}  // namespace vlasta
