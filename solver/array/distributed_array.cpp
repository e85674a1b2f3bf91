#include "solver/array/distributed_array.hpp"

#include <future>

#include "codelets/fill/codelets.hpp"

namespace vlasta::inline array {
namespace {

/// Puts an array together from buffers, each as soon as it is on the host.
class Arrivals {
 public:
  explicit Arrivals(std::size_t size) : all_(std::make_shared<std::vector<double>>(size)) {}

  void expect(Buffer& buffer, std::function<void(const double*, double*)> copy) {
    const auto done = std::make_shared<std::promise<void>>();
    copied_.emplace_back(done->get_future());
    buffer.read_then([done, all = all_, copy = std::move(copy)](HostView<const double> view) {
      copy(view.data(), all->data());
      done->set_value();
    });
  }
  std::vector<double> operator()() const {
    for (const auto& part : copied_) part.wait();
    return *all_;
  }

 private:
  std::shared_ptr<std::vector<double>> all_;
  std::vector<std::shared_future<void>> copied_;
};

}  // namespace

LaterValues later_values(Buffer& buffer, std::size_t first) {
  const std::size_t size = buffer.size() - first;
  Arrivals arrivals(size);
  arrivals.expect(buffer,
                  [=](const double* from, double* to) { std::copy_n(from + first, size, to); });
  return arrivals;
}

DistributedArray::DistributedArray(std::shared_ptr<const Shared> shared, RankGrid grid)
    : shared_(std::move(shared)),
      grid_(std::move(grid)),
      tiles_(1UL * tiling().fast.blocks() * tiling().slow.blocks()) {
  const auto own = [](const Partition& partition, int ranks, int index) {
    return ranks > 1 ? partition.blocks_of(index % ranks) : Range{0, partition.blocks()};
  };
  own_rows_ = own(tiling().fast, grid_.fast, context().rank());
  own_columns_ = own(tiling().slow, grid_.slow, context().rank() / grid_.fast);
  if (own_rows_.empty() || own_columns_.empty()) own_rows_ = own_columns_ = {};
}

DistributedArray::DistributedArray(const Context& context, Labels labels, Tiling tiling,
                                   RankGrid grid, Storage storage)
    : DistributedArray(
          std::make_shared<Shared>(Shared{context, std::move(labels), std::move(tiling), storage}),
          std::move(grid)) {
  allocate_missing_tiles();
}

DistributedArray DistributedArray::on(RankGrid grid, const DistributedArray* like) const {
  DistributedArray view(shared_, std::move(grid));
  const int columns = tiling().slow.blocks();
  for (int at = 0; at < std::ssize(tiles_); ++at) {
    if (!view.is_held_by(context().rank(), at / columns, at % columns)) continue;
    view.tiles_[at] = tiles_[at] == nullptr && like != nullptr ? like->tiles_[at] : tiles_[at];
  }
  if (like == nullptr) view.allocate_missing_tiles();
  return view;
}

void DistributedArray::allocate_missing_tiles() {
  const auto& [context, labels, tiling, storage] = *shared_;
  const RunPlan& plan = context.plan;
  const int columns = tiling.slow.blocks();
  const int turn = storage.rows_at_once > 0 ? storage.rows_at_once : tiling.fast.blocks();
  const auto is_missing = [&](int row, int column) {
    return tile(row, column) == nullptr && is_held_by(shared_->context.rank(), row, column);
  };
  const auto is_new = [&](int row, int column) {
    return row - own_rows_.begin < turn && is_missing(row, column);
  };
  TileOffsets offsets;
  std::shared_ptr<HostMemory> memory;
  if (storage.kind != Storage::field) {
    offsets = lay_out(tiling, is_new);
    memory =
        std::make_shared<HostMemory>(offsets.size, storage.kind == Storage::strips && plan.fuse &&
                                                       plan.gpu_workers == 0 && plan.ranks == 1);
    if (plan.tiles_travel) memory->pin();
  }
  const std::size_t capacity = tiling.tile_capacity();
  for (int row = 0; row < tiling.fast.blocks(); ++row) {
    const std::size_t stride = tiling.stride_in(row);
    for (int column = 0, at = row * columns; column < columns; ++column, ++at) {
      if (!is_new(row, column)) {
        if (is_missing(row, column)) tiles_[at] = tile(row - turn, column);
        continue;
      }
      const std::size_t size =
          doubles_for(tiling.slow.block(column).size() * stride + tiling.extra, tiling.precision);
      allocated_.push_back(
          memory ? std::make_unique<Buffer>(memory, offsets.of_tiles[at], size, capacity)
                 : std::make_unique<Buffer>(size));
      tiles_[at] = allocated_.back().get();
    }
  }
}

int DistributedArray::owner(int row, int column) const {
  return (grid_.fast > 1 ? tiling().fast.owner(row) : 0) +
         (grid_.slow > 1 ? tiling().slow.owner(column) : 0) * grid_.fast;
}

bool DistributedArray::is_held_by(int rank, int row, int column) const {
  return rank % grid_.size() == owner(row, column) || grid_.readers.contains({column, rank});
}

TileRow DistributedArray::row(int index) const {
  const auto first = tiles_.begin() + 1L * index * tiling().slow.blocks();
  return {tiling().slow.points_of(own_columns_).begin,
          tiling().fast.block(index).begin,
          tiling().row_shape(index, own_columns_),
          {first + own_columns_.begin, first + own_columns_.end},
          row_options(index),
          context().rank() >= grid_.size(),
          tiling().slow_ranks.empty() ? std::nullopt
                                      : std::optional(tiling().box_of(context().rank()))};
}

Buffers DistributedArray::column(int index) const {
  Buffers tiles;
  for (int row = own_rows_.begin; row < own_rows_.end; ++row) tiles.push_back(tile(row, index));
  return tiles;
}

std::vector<TileRow> DistributedArray::rows() const {
  std::vector<TileRow> own;
  for (int index = own_rows_.begin; index < own_rows_.end; ++index) own.push_back(row(index));
  return own;
}

TaskOptions DistributedArray::options(const std::string& label, int block, Range own) const {
  if (shared_->storage.kind == Storage::field)
    return context().small_task(label, 2, tiles_.size() > 1 ? block : -1);
  return {label, block, 1, context().plan.gpu_share.place(block, own)};
}

TaskOptions DistributedArray::row_options(int index) const {
  return options(shared_->labels.row, index, own_rows_);
}

TaskOptions DistributedArray::column_options(int index) const {
  return options(shared_->labels.column, index, own_columns_);
}

void DistributedArray::release(const TaskOptions& options, Range rows, Range columns) const {
  const GpuShare& share = context().plan.gpu_share;
  for (int row = rows.begin; share.evicts(options.place) && row < rows.end; ++row) {
    for (int column = columns.begin; column < columns.end; ++column) {
      if (!share.keeps(row, own_rows_) || !share.keeps(column, own_columns_))
        tile(row, column)->move_to_host();
    }
  }
}

LaterValues DistributedArray::later(Range slow_points) const {
  const std::size_t points = tiling().fast.points();
  Arrivals arrivals(slow_points.size() * points);
  for (const TileRow& row : rows()) {
    for (int index = 0; index < row.shape.tiles(); ++index) {
      const Range held = row.rows_of(index);
      const Range wanted = held.overlap(slow_points);
      if (wanted.empty()) continue;
      arrivals.expect(*row.tiles[index],
                      [=, columns = row.columns(), stride = row.shape.point_step](
                          const double* tile, double* all) {
                        for (int at = wanted.begin; at < wanted.end; ++at) {
                          std::copy_n(tile + (at - held.begin) * stride, columns.size(),
                                      all + (at - slow_points.begin) * points + columns.begin);
                        }
                      });
    }
  }
  return arrivals;
}

namespace {

struct Message {
  Buffer* source;
  int from;
  Buffer* target;
  int to;
  int priority;
};

std::vector<int> holders_of(const DistributedArray& array, int row, int column) {
  const RankGrid& grid = array.grid();
  std::vector<int> ranks;
  for (int rank = array.owner(row, column); rank < array.context().plan.ranks; rank += grid.size())
    ranks.push_back(rank);
  for (auto it = grid.readers.lower_bound({column, 0});
       it != grid.readers.end() && it->first == column; ++it)
    ranks.push_back(it->second);
  return ranks;
}

}  // namespace

void redistribute(const DistributedArray& from, const DistributedArray& to,
                  const std::function<int(int, int)>& priority, std::optional<Range> rows) {
  Runtime& runtime = from.context().runtime;
  const int rank = from.context().rank();
  const Range taken = rows.value_or(Range{0, from.tiling().fast.blocks()});
  std::vector<Message> messages;
  for (int row = taken.begin; row < taken.end; ++row) {
    Buffers sources;
    Buffers targets;
    CopyTiles copying;
    for (int column = 0; column < from.tiling().slow.blocks(); ++column) {
      Buffer* source = from.tile(row, column);
      Buffer* target = to.tile(row, column);
      if (source != nullptr && target != nullptr && source != target) {
        sources.push_back(source);
        targets.push_back(target);
        copying.values += static_cast<double>(source->size());
      }
      if (runtime.world().size() == 1 || (source == nullptr && target == nullptr)) continue;
      const int owner = from.owner(row, column);
      const int urgency = priority ? priority(row, column) : 0;
      if (source == nullptr) messages.push_back({nullptr, owner, target, rank, urgency});
      if (owner != rank) continue;
      for (const int holder : holders_of(to, row, column)) {
        if (!from.is_held_by(holder, row, column))
          messages.push_back({source, rank, nullptr, holder, urgency});
      }
    }
    if (!sources.empty()) runtime.submit(to.row_options(row), copying, sources, targets);
  }
  std::ranges::stable_sort(messages, std::greater(), &Message::priority);
  for (const Message& it : messages)
    runtime.move(it.source, it.from, it.target, it.to, it.priority);
}

}  // namespace vlasta::inline array
