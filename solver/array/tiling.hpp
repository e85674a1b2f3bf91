#pragma once

#include <optional>

#include <functional>
#include <set>

#include "codelets/common/box.hpp"
#include "codelets/common/strip.hpp"
#include "solver/array/partition.hpp"
#include "solver/io/arrays.hpp"

namespace vlasta::inline array {

/// Two groups of named axes, such as space and velocity, each cut into blocks. A tile is a block of
/// both. Within it the fast group is contiguous, and within a group the first axis.
struct Tiling {
  std::vector<Axis> fast_axes;
  std::vector<Axis> slow_axes;
  Partition fast;
  Partition slow;
  Precision precision = Precision::float64;
  int gap = 0;  ///< Values left free after each row, besides its padding.
  bool is_padded = true;
  std::size_t extra = 0;  ///< Values after the rows of each tile, such as a field's totals.
  /// How many ranks cut each slow axis, if any but the slowest is cut. Each owner of `slow` then
  /// has a box of those axes, and the slow points are stored box after box.
  std::vector<int> slow_ranks = {};

  /// An unpadded field, each of whose tiles holds `components` arrays over a block of `fast`. There
  /// is a slow block for each of `levels`.
  static Tiling of_field(std::vector<Axis> axes, const Partition& fast, int components,
                         std::size_t extra = 0, int levels = 1);
  /// One tile of so many values.
  static Tiling of_values(std::size_t size) {
    return of_field({}, Partition::whole(1), 1, size - 1);
  }

  /// The slow points of a rank, where `slow` gives each a box.
  Box box_of(int rank) const;
  /// The owners whose boxes lie in line with that of `rank` along a slow axis, in order.
  std::vector<int> ranks_along(int axis, int rank) const;
  /// Takes arrays over the slow points from the order of the grid to that of the tiles.
  std::vector<double> in_stored_order(std::vector<double> arrays) const;

  /// In values, of padded rows.
  std::int64_t stride() const { return padded_stride(fast.widest() + gap, precision); }
  std::int64_t stride_in(int fast_block) const {
    return is_padded ? stride() : fast.block(fast_block).size();
  }
  /// The size of a buffer that holds so many padded rows.
  std::size_t size_of(std::size_t rows) const { return doubles_for(rows * stride(), precision); }
  std::size_t tile_capacity() const { return size_of(slow.widest()); }

  /// Of the tiles of one fast block, whose points are slow,
  StripShape row_shape(int fast_block, Range slow_blocks) const {
    return {slow.edges_of(slow_blocks), fast.block(fast_block).size(), stride_in(fast_block), 1,
            precision};
  }
  /// and of padded tiles of all fast blocks, with so many slow points.
  StripShape column_shape(int slow_points) const {
    return {fast.edges_of({0, fast.blocks()}), slow_points, 1, stride(), precision};
  }
  ArrayLayout stored_as(std::string path, std::string description) const {
    return {std::move(path), std::move(description), coordinates_of(slow_axes),
            coordinates_of(fast_axes), precision};
  }
};

/// How many ranks share out the fast and the slow blocks: 1, or all that the partition was cut for.
/// Further ranks hold copies, so that on the grid {1, 1} every rank has all.
struct RankGrid {
  int fast = 1;
  int slow = 1;
  /// Pairs of a slow block and a rank that holds a copy of it besides.
  std::set<std::pair<int, int>> readers = {};
  /// Where it is known that the other ranks hold nothing.
  std::optional<Range> holders = {};

  int size() const { return fast * slow; }
};

/// Box `index` of a grid whose axes are cut into so many even parts each.
Box even_box(std::span<const Axis> axes, std::span<const int> parts, int index);

struct TileOffsets {
  std::vector<std::size_t> of_tiles;  ///< Row by row; meaningless for tiles that are not held.
  std::size_t size = 0;
};

/// Places the padded tiles for which `is_held(fast_block, slow_block)` in one piece of memory.
TileOffsets lay_out(const Tiling& tiling, const std::function<bool(int, int)>& is_held);

}  // namespace vlasta::inline array
