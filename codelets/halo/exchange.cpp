#include "codelets/halo/exchange.hpp"

#include <algorithm>
#include <set>

namespace vlasta {

std::vector<Range> slabs_of(const Partition& partition, int plane, int ranks) {
  std::vector<Range> slabs;
  for (int rank = 0; rank < ranks; ++rank) {
    const Range points = partition.points_of(partition.blocks_of(rank));
    slabs.push_back({points.begin / plane, points.end / plane});
  }
  return slabs;
}

int block_that_is(const HaloRoute& route, const Partition& partition, int plane) {
  const int first = route.terms.front().front().row;
  for (int row = 0; row < route.rows.size(); ++row) {
    const std::vector<RowMix::Term>& terms = route.terms[row];
    if (terms.size() != 1 || terms[0].row != first + row || terms[0].weight != 1) return -1;
  }
  const Range blocks = partition.blocks_of(route.from);
  const int start = partition.points_of(blocks).begin + first * plane;
  for (int block = blocks.begin; block < blocks.end && route.from != route.to; ++block) {
    if (partition.block(block) == Range{start, start + route.rows.size() * plane}) return block;
  }
  return -1;
}

HaloExchange::HaloExchange(Runtime& runtime, const Tiling& tiling, int plane, HaloRoutes routes)
    : runtime_(runtime),
      tiling_(tiling),
      plane_(plane),
      rank_(runtime.world().rank()),
      routes_(std::move(routes)),
      joiners_{plan_joining(false), plan_joining(true)} {
  for (const HaloRoute& route : routes_.routes()) {
    packers_.push_back(route.from == rank_ ? plan_packing(route) : Mixer{});
  }
  for (int block = 0; block < tiling.fast.blocks(); ++block) rows_.push_back(allocate_row());
}

int HaloExchange::halo_rows(bool upper) const {
  if (tiling_.slow.blocks_of(rank_).empty()) return 0;
  const SweptAxis axis = routes_.axis_of(rank_);
  return upper ? axis.points - axis.kept.end : axis.kept.begin;
}

/// Takes only the tiles that it reads, so that it can start as soon as they are ready.
HaloExchange::Mixer HaloExchange::plan_packing(const HaloRoute& route) const {
  if (const int block = block_that_is(route, tiling_.slow, plane_); block >= 0)
    return {{}, nullptr, {block, block + 1}};
  std::set<int> sources;
  for (const auto& row : route.terms) {
    for (const RowMix::Term& term : row) sources.insert(term.row);
  }
  Range blocks = tiling_.slow.blocks_of(rank_);
  const int slab_start = tiling_.slow.points_of(blocks).begin;
  const auto first_row = [&](int block) {
    return (tiling_.slow.block(block).begin - slab_start) / plane_;
  };
  while (blocks.size() > 1 && first_row(blocks.begin + 1) <= *sources.begin()) ++blocks.begin;
  while (first_row(blocks.end - 1) > *sources.rbegin()) --blocks.end;

  StripShape from{tiling_.slow.edges_of(blocks), 1, plane_ * tiling_.stride(), 1,
                  tiling_.precision};
  for (int& edge : from.first_point) edge = first_row(blocks.begin) + edge / plane_;
  return {{from, route.rows.size(), static_cast<int>(sources.size())},
          std::make_unique<Buffer>(RowMix::encode(route.terms)),
          blocks};
}

HaloExchange::Mixer HaloExchange::plan_joining(bool upper) const {
  StripShape from{{0}, 1, plane_ * tiling_.stride(), 1, tiling_.precision};
  std::vector<std::vector<RowMix::Term>> terms(halo_rows(upper));
  for (const HaloRoute& route : routes_.routes()) {
    if (route.to != rank_ || route.upper != upper) continue;
    for (int row = route.rows.begin; row < route.rows.end; ++row) {
      terms[row].push_back({from.points() + row - route.rows.begin, 1});
    }
    from.first_point.push_back(from.points() + route.rows.size());
  }
  if (from.tiles() < 2) return {};
  return {
      {from, halo_rows(upper), from.points()}, std::make_unique<Buffer>(RowMix::encode(terms)), {}};
}

HaloExchange::Row HaloExchange::allocate_row() {
  const auto allocate = [&](int rows) {
    return rows == 0 ? nullptr : &buffers_.emplace_back(tiling_.size_of(plane_) * rows);
  };
  Row row;
  row.halos = {allocate(halo_rows(false)), allocate(halo_rows(true))};
  for (const HaloRoute& route : routes_.routes()) {
    const int side = route.upper ? 1 : 0;
    Buffer* target = route.to == rank_ ? row.halos[side] : nullptr;
    if (target != nullptr && joiners_[side].table) {
      target = row.pieces[side].emplace_back(allocate(route.rows.size()));
    }
    row.received.push_back(target);
    const bool packs = packers_[row.sent.size()].table && route.to != rank_;
    row.sent.push_back(packs ? allocate(route.rows.size()) : target);
  }
  return row;
}

StripTiles HaloExchange::between_halos(int fast_block, Buffers own) {
  const auto [lower, upper] = rows_[fast_block].halos;
  StripShape shape{tiling_.slow.edges_of(tiling_.slow.blocks_of(rank_)),
                   tiling_.fast.block(fast_block).size(), tiling_.stride(), 1, tiling_.precision};
  for (int& edge : shape.first_point) edge += halo_rows(false) * plane_;
  if (lower != nullptr) shape.first_point.insert(shape.first_point.begin(), 0);
  if (upper != nullptr) shape.first_point.push_back(shape.points() + halo_rows(true) * plane_);
  return {shape, std::move(own), lower, upper};
}

void HaloExchange::submit(const TaskOptions& options, const TiledArray& array, int fast_block) {
  Row& row = rows_[fast_block];
  for (std::size_t index = 0; index < packers_.size(); ++index) {
    const HaloRoute& route = routes_.routes()[index];
    const Mixer& packer = packers_[index];
    const Buffers tiles = array.row(fast_block, packer.blocks);
    if (packer.table)
      runtime_.submit(options, packer.codelet, tiles, *packer.table, *row.sent[index]);
    if (route.from == route.to) continue;
    runtime_.move(packer.table || tiles.empty() ? row.sent[index] : tiles[0], route.from,
                  row.received[index], route.to);
  }
  for (int side = 0; side < 2; ++side) {
    if (const Mixer& joiner = joiners_[side]; joiner.table) {
      runtime_.submit(options, joiner.codelet, row.pieces[side], *joiner.table, *row.halos[side]);
    }
  }
}

}  // namespace vlasta
