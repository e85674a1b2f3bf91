#pragma once

#include <span>
#include <vector>

#include "runtime/range.hpp"

namespace vlasta::inline array {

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

  /// One after another, each with its own ranks. The first of those is `first_rank` of `ranks`.
  static Partition joined(std::span<const Partition> parts, int first_rank, int ranks);

  static Partition whole(int points) { return cut_units(1, points, 1, 1, 1); }

  /// With so many blocks joined into each. Ranks then own those that start among theirs.
  Partition merged(int blocks_each) const;
  /// The same blocks, dealt out evenly to so many ranks.
  Partition shared_by(int ranks) const;

  int blocks() const { return static_cast<int>(edges_.size()) - 1; }
  int points() const { return edges_.back(); }
  Range block(int index) const { return {edges_[index], edges_[index + 1]}; }
  int widest() const;

  Range blocks_of(int rank) const { return {first_blocks_[rank], first_blocks_[rank + 1]}; }
  Range points_of(Range blocks) const { return {edges_[blocks.begin], edges_[blocks.end]}; }
  int owner(int block) const;
  /// The ranks that own any block.
  Range owners() const { return {owner(0), owner(blocks() - 1) + 1}; }
  int block_holding(int point) const;
  /// Where each of `blocks` starts, and the last ends, counted from the first.
  std::vector<int> edges_of(Range blocks) const;

 private:
  Partition() = default;
  Partition(int units, int unit, int blocks, int ranks, int edge, int grain = 1);

  std::vector<int> edges_{0};
  std::vector<int> first_blocks_{0};
};

}  // namespace vlasta::inline array
