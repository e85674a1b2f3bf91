#pragma once

#include "solver/array/run_plan.hpp"
#include "solver/array/tile_row.hpp"

namespace vlasta::inline array {

/// How an array's tiles are kept.
struct Storage {
  enum Kind {
    /// In one piece of memory, on huge pages.
    tiles,
    /// The same, for tasks that take whole rows and whole columns, and so need less bookkeeping.
    strips,
    /// Each by itself, pinned. Its tasks run where the small ones do.
    field
  };

  Kind kind = tiles;
  /// Above 0, this rank's rows take turns with the memory of so many.
  int rows_at_once = 0;
};

/// Values that tasks may not have written yet. Any thread may call it, and it waits for them.
using LaterValues = std::function<std::vector<double>()>;

/// A copy of what `buffer` holds after the tasks so far, from `first` on.
LaterValues later_values(Buffer& buffer, std::size_t first = 0);

/// A tiled array on a grid of ranks: a distribution function, or a field. A row is the tiles of one
/// fast block, and a column those of one slow block. Every rank makes the same calls.
class DistributedArray {
 public:
  /// What traces call a row and a column.
  struct Labels {
    std::string row;
    std::string column;
  };

  DistributedArray(const Context& context, Labels labels, Tiling tiling, RankGrid grid,
                   Storage storage = {});
  /// A field that every rank holds whole.
  DistributedArray(const Context& context, const std::string& label, Tiling tiling)
      : DistributedArray(context, {label, label}, std::move(tiling), {}, {Storage::field}) {}

  /// This array on another grid, for `redistribute`. The two share the tiles that this rank holds
  /// on both. The others get memory of their own, or that of `like`, an earlier result of this
  /// call.
  DistributedArray on(RankGrid grid, const DistributedArray* like = nullptr) const;
  /// A new array with the same tiles.
  DistributedArray blank(Storage storage) const {
    return {context(), shared_->labels, tiling(), grid_, storage};
  }

  const Context& context() const { return shared_->context; }
  const Tiling& tiling() const { return shared_->tiling; }
  const RankGrid& grid() const { return grid_; }
  int owner(int row, int column) const;
  bool is_held_by(int rank, int row, int column) const;
  /// Those of this rank's part of the grid. Both are empty if it has no tile.
  Range own_rows() const { return own_rows_; }
  Range own_columns() const { return own_columns_; }

  /// Null where this rank does not hold it.
  Buffer* tile(int row = 0, int column = 0) const {
    return tiles_[row * tiling().slow.blocks() + column];
  }
  /// This rank's part of a row, and of a column.
  TileRow row(int index) const;
  Buffers column(int index) const;
  std::vector<TileRow> rows() const;
  TaskOptions row_options(int index) const;
  TaskOptions column_options(int index) const;

  /// After a task with these options on a GPU that cannot hold the array: sends those of the tiles
  /// home that are not among the ones to stay.
  void release(const TaskOptions& options, Range rows, Range columns) const;
  /// Some rows of a float64 array that this rank holds whole, unpadded.
  LaterValues later(Range slow_points) const;
  LaterValues later() const { return later({0, tiling().slow.points()}); }
  std::vector<double> values(Range slow_points) const { return later(slow_points)(); }

 private:
  struct Shared {
    Context context;
    Labels labels;
    Tiling tiling;
    Storage storage;
  };

  DistributedArray(std::shared_ptr<const Shared> shared, RankGrid grid);
  void allocate_missing_tiles();
  TaskOptions options(const std::string& label, int block, Range own) const;

  std::shared_ptr<const Shared> shared_;
  RankGrid grid_;
  Range own_rows_;
  Range own_columns_;
  Buffers tiles_;
  std::vector<std::unique_ptr<Buffer>> allocated_;
};

/// Gives `to` the values of `from`, which has the same tiling on any grid. Messages of higher
/// `priority` go first, and `rows` may leave some out.
void redistribute(const DistributedArray& from, const DistributedArray& to,
                  const std::function<int(int row, int column)>& priority = {},
                  std::optional<Range> rows = {});

}  // namespace vlasta::inline array
