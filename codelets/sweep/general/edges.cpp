#include "codelets/sweep/general/edges.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace vlasta {
namespace {

struct CopyEdges {
  static constexpr const char* name = "copy_edges";
  EdgeCopy copy;
  StripShape shape;

  double bytes() const {
    return 2.0 * bytes_of(shape.precision) * static_cast<double>(copy.layout.at(shape.batch, 0));
  }

  template <class Device>
  void run(Device& device, Many<In> tiles, Out edges) const {
    with_precision(shape.precision, [&]<class Real>() {
      copy_edges(device, copy, shape.of<Real>(tiles), values_in<Real>(edges.data()));
    });
  }
};

}  // namespace

template <class Real>
void copy_edges(Cpu& /*device*/, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges) {
  for (int item = 0; item < strip.batch; ++item) {
    for (int line = 0, tile = 0; line < copy.layout.lines; ++line) {
      for (int edge = 0; edge < copy.layout.sides; ++edge) {
        const int end = line * copy.points + copy.first_node(edge) + copy.layout.depth;
        for (int point = end - copy.layout.depth; point < end;) {
          while (point < strip.first_point[tile]) --tile;
          while (point >= strip.first_point[tile + 1]) ++tile;
          const int count = std::min(end, strip.first_point[tile + 1]) - point;
          const Real* values = strip.values[tile] + item * strip.item_step;
          edges = std::copy_n(values + point - strip.first_point[tile], count, edges);
          point += count;
        }
      }
    }
  }
}

MirrorExchange::MirrorExchange(Runtime& runtime, const Tiling& tiling, const SweepPlan& plan)
    : runtime_(runtime), tiling_(tiling), reflection_(plan.reflection()) {
  const GeneralAxis& axis = *plan.outline().general.axes[0];
  copy_ = {
      {axis, plan.outline().lines(0)}, axis.kept.size(), axis.ends[0] == LineEnd::mirror ? 0 : 1};
  std::set<Route> routes;
  for (int block = 0; runtime.world().size() > 1 && block < tiling.slow.blocks(); ++block) {
    const int reader = tiling.slow.owner(block);
    for (const int seen : blocks_seen_by(block)) {
      if (tiling.slow.owner(seen) != reader) routes.insert({seen, reader});
    }
  }
  routes_.assign(routes.begin(), routes.end());
}

std::vector<int> MirrorExchange::blocks_seen_by(int velocity_block) const {
  const Partition& blocks = tiling_.slow;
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

Buffer& MirrorExchange::edges_of(int velocity_block) {
  const std::size_t values = copy_.layout.at(tiling_.slow.block(velocity_block).size(), 0);
  return edges_.try_emplace(velocity_block, doubles_for(values, tiling_.precision)).first->second;
}

void MirrorExchange::connect(int velocity_block, StripTiles& tiles) {
  tiles.mirrors = {reflection_, copy_.layout, 0, {}};
  for (const int seen : blocks_seen_by(velocity_block)) {
    tiles.mirrors.items[tiles.mirrors.blocks++] = tiling_.slow.block(seen);
    tiles.edges.push_back(&edges_of(seen));
  }
}

void MirrorExchange::copy(const TaskOptions& options, int velocity_block, const Buffers& tiles) {
  const StripShape shape{tiling_.fast.edges_of({0, tiling_.fast.blocks()}),
                         tiling_.slow.block(velocity_block).size(), 1, tiling_.stride(),
                         tiling_.precision};
  runtime_.submit(options, CopyEdges{copy_, shape}, tiles, edges_of(velocity_block));
}

void MirrorExchange::send() {
  const int rank = runtime_.world().rank();
  for (const auto [block, to] : routes_) {
    const int from = tiling_.slow.owner(block);
    runtime_.move(rank == from ? &edges_of(block) : nullptr, from,
                  rank == to ? &edges_of(block) : nullptr, to, 2);
  }
}

}  // namespace vlasta
