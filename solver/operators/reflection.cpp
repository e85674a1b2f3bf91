#include "solver/operators/reflection.hpp"

namespace vlasta::inline operators {
namespace {

EdgeCopy edge_copy_of(const Sweep& outline) {
  const IrregularAxis& axis = *outline.irregular.axes[0];
  return {{axis, outline.lines(0)}, axis.kept.size(), axis.ends[0] == LineEnd::mirror ? 0 : 1};
}

}  // namespace

WallReflection::WallReflection(const DistributedArray& f, const SweepPlan& plan)
    : f_(f),
      axis_(*plan.outline().irregular.axes[0]),
      reflection_(plan.reflection()),
      copy_(edge_copy_of(plan.outline())) {
  if (can_shift_in_pairs()) return;
  edges_.emplace(DistributedArray(f.context(), {}, tiling_of_edges(), f.grid(), {Storage::field}));
  seen_edges_.emplace(edges_->on(grid_of_readers()));
}

bool WallReflection::can_shift_in_pairs() const {
  const auto has_whole = [](const Partition& partition, int unit) {
    return std::ranges::all_of(partition.edges_of({0, partition.blocks()}),
                               [&](int edge) { return edge % unit == 0; });
  };
  // Fewer lines would leave a CPU's lanes idle.
  return copy_.layout.lines >= lane_block && axis_.points <= Mirrors::longest_in_pairs &&
         has_whole(f_.tiling().fast, copy_.points) &&
         has_whole(f_.tiling().slow, reflection_.row_length);
}

Tiling WallReflection::tiling_of_edges() const {
  const auto nodes = static_cast<int>(copy_.layout.at(1, 0));
  return {.fast_axes = {index_axis("edge_node", nodes)},
          .slow_axes = f_.tiling().slow_axes,
          .fast = Partition::whole(nodes),
          .slow = f_.tiling().slow,
          .precision = f_.tiling().precision,
          .is_padded = false};
}

RankGrid WallReflection::grid_of_readers() const {
  RankGrid grid = f_.grid();
  for (int block = 0; grid.size() > 1 && block < f_.tiling().slow.blocks(); ++block) {
    for (const int seen : blocks_seen_by(block)) grid.readers.insert({seen, f_.owner(0, block)});
  }
  return grid;
}

std::vector<int> WallReflection::blocks_seen_by(int velocity_block) const {
  const Partition& blocks = f_.tiling().slow;
  std::set<int> seen;
  int block = velocity_block;
  for (int item = blocks.block(block).begin; item < blocks.block(velocity_block).end; ++item) {
    const int opposite = reflection_.opposite(item);
    while (opposite < blocks.block(block).begin) --block;
    while (opposite >= blocks.block(block).end) ++block;
    seen.insert(block);
  }
  if (seen.size() > Mirrors::most_blocks)
    throw std::logic_error("a velocity block sees too many others in the mirrors");
  return {seen.begin(), seen.end()};
}

MirrorImages WallReflection::seen_by(int velocity_block) const {
  if (!seen_edges_) return {{reflection_, EdgeLayout::of_whole_line(axis_), 0, {}, {}, true}};
  MirrorImages images{{reflection_, copy_.layout, 0, {}}};
  for (const int seen : blocks_seen_by(velocity_block)) {
    images.mirrors.items[images.mirrors.blocks++] = f_.tiling().slow.block(seen);
    images.edges.push_back(seen_edges_->tile(0, seen));
  }
  return images;
}

void WallReflection::update() {
  if (!edges_ || !seen_edges_) return;
  const Tiling& tiling = f_.tiling();
  for (int block = f_.own_columns().begin; block < f_.own_columns().end; ++block) {
    f_.context().runtime.submit(
        f_.column_options(block),
        CopyEdges{copy_, tiling.column_shape(tiling.slow.block(block).size())}, f_.column(block),
        *edges_->tile(0, block));
  }
  redistribute(*edges_, *seen_edges_, [](int, int) { return 2; });
}

}  // namespace vlasta::inline operators
