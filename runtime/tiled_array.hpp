#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/precision.hpp"
#include "runtime/range.hpp"

namespace vlasta {

/// Consecutive blocks of the points of a grid, counted with its first axis fastest. Each rank owns
/// consecutive blocks, or none.
class Partition {
 public:
  /// Cuts the slowest axis, and faster ones only if it has too few nodes. The count is lowered to
  /// what the grid allows, and otherwise raised to one a rank.
  static Partition cut(std::span<const int> extents, int blocks, int ranks);
  /// Cuts the slowest axis alone. Where a rank has many blocks, its first and last have
  /// `edge` nodes of that axis.
  static Partition cut_slabs(std::span<const int> extents, int blocks, int ranks, int edge = 0);
  /// Cuts between `units` of `unit` points each, and gives each rank a multiple of `grain` units.
  static Partition cut_units(int units, int unit, int blocks, int ranks, int grain);

  int blocks() const { return static_cast<int>(edges_.size()) - 1; }
  int points() const { return edges_.back(); }
  Range block(int index) const { return {edges_[index], edges_[index + 1]}; }
  int widest() const;

  Range blocks_of(int rank) const { return {first_blocks_[rank], first_blocks_[rank + 1]}; }
  Range points_of(Range blocks) const { return {edges_[blocks.begin], edges_[blocks.end]}; }
  int owner(int block) const;
  /// Where each of `blocks` starts, and the last ends, counted from the first.
  std::vector<int> edges_of(Range blocks) const;

 private:
  Partition(int units, int unit, int blocks, int ranks, int edge, int grain = 1);

  std::vector<int> edges_{0};
  std::vector<int> first_blocks_{0};
};

/// A row length that starts every row on a pair of cache lines, and spreads a column over all the
/// cache's sets. Unpadded powers of two make strided sweeps several times slower.
std::int64_t padded_stride(int columns, Precision precision = Precision::float64);

/// A matrix cut both ways. Within a tile the fast index is contiguous.
struct Tiling {
  Partition fast;
  Partition slow;
  Precision precision = Precision::float64;
  int gap = 0;  ///< Values left free after each row, besides its padding.

  /// In values.
  std::int64_t stride() const { return padded_stride(fast.widest() + gap, precision); }
  /// The size of a buffer that holds so many rows.
  std::size_t size_of(std::size_t rows) const { return doubles_for(rows * stride(), precision); }
  std::size_t tile_capacity() const { return size_of(slow.widest()); }
};

struct TileOffsets {
  std::vector<std::size_t> of_tiles;  ///< Row by row; meaningless for tiles that are not held.
  std::size_t size = 0;
};

/// Places the tiles for which `is_held(fast_block, slow_block)` in one piece of memory.
TileOffsets lay_out(const Tiling& tiling, int fast_blocks,
                    const std::function<bool(int, int)>& is_held);

/// The tiles of a matrix that this rank holds, in one piece of host memory.
class TiledArray {
 public:
  /// If they are `phased`, the tiles are for CPU tasks of this rank alone: see Phases.
  TiledArray(const Tiling& tiling, int fast_blocks, const std::function<bool(int, int)>& is_held,
             bool phased = false);

  /// Null where it is not held.
  Buffer* tile(int fast_block, int slow_block) const;
  /// The tiles of one fast block, or of one slow block.
  Buffers row(int fast_block, Range slow_blocks) const;
  Buffers column(int slow_block) const;

  void pin() { memory_->pin(); }

 private:
  int slow_blocks_;
  std::shared_ptr<HostMemory> memory_;
  std::vector<std::unique_ptr<Buffer>> tiles_;
};

}  // namespace vlasta
