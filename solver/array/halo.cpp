#include "solver/array/halo.hpp"

namespace vlasta::inline array {
namespace {

/// Each rank's part of the slowest axis; `plane` points make one node of it.
std::vector<Range> subdomains_of(const Partition& partition, int plane, int ranks) {
  std::vector<Range> subdomains;
  for (int rank = 0; rank < ranks; ++rank) {
    const Range points = partition.points_of(partition.blocks_of(rank));
    subdomains.push_back({points.begin / plane, points.end / plane});
  }
  return subdomains;
}

/// The block whose tiles are just what a route carries, or -1.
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

}  // namespace

Halo::Halo(const DistributedArray& array, Interpolation scheme, int cells)
    : runtime_(array.context().runtime),
      tiling_(array.tiling()),
      plane_(tiling_.slow.points() / tiling_.slow_axes.back().points),
      rank_(array.context().rank()),
      routes_(subdomains_of(tiling_.slow, plane_, array.grid().slow),
              tiling_.slow_axes.back().boundary == Boundary::periodic, scheme, cells),
      joiners_{plan_joining(false), plan_joining(true)} {
  for (const HaloRoute& route : routes_.routes()) {
    packers_.push_back(route.from == rank_ ? plan_packing(route) : Mixer{});
  }
  for (int block = 0; block < tiling_.fast.blocks(); ++block) rows_.push_back(allocate_row());
}

int Halo::halo_rows(bool upper) const {
  if (tiling_.slow.blocks_of(rank_).empty()) return 0;
  const SweptAxis axis = routes_.axis_of(rank_);
  return upper ? axis.points - axis.kept.end : axis.kept.begin;
}

/// Takes only the tiles that it reads, so that it can start as soon as they are ready.
Halo::Mixer Halo::plan_packing(const HaloRoute& route) const {
  if (const int block = block_that_is(route, tiling_.slow, plane_); block >= 0)
    return {{}, nullptr, {block, block + 1}};
  std::set<int> sources;
  for (const auto& row : route.terms) {
    for (const RowMix::Term& term : row) sources.insert(term.row);
  }
  Range blocks = tiling_.slow.blocks_of(rank_);
  const int subdomain_start = tiling_.slow.points_of(blocks).begin;
  const auto first_row = [&](int block) {
    return (tiling_.slow.block(block).begin - subdomain_start) / plane_;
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

Halo::Mixer Halo::plan_joining(bool upper) const {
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

Halo::Row Halo::allocate_row() {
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

RowWithHalos Halo::around(const DistributedArray& array, int row_index) const {
  const auto [lower, upper] = rows_[row_index].halos;
  TileRow row = array.row(row_index);
  StripShape& shape = row.shape;
  for (int& edge : shape.first_point) edge += halo_rows(false) * plane_;
  if (lower != nullptr) shape.first_point.insert(shape.first_point.begin(), 0);
  if (upper != nullptr) shape.first_point.push_back(shape.points() + halo_rows(true) * plane_);
  return {shape, std::move(row.tiles), lower, upper, row.first_column};
}

void Halo::exchange(const DistributedArray& array, int row_index) {
  TaskOptions options = array.row_options(row_index);
  options.priority = 2;
  Row& row = rows_[row_index];
  for (std::size_t index = 0; index < packers_.size(); ++index) {
    const HaloRoute& route = routes_.routes()[index];
    const Mixer& packer = packers_[index];
    Buffers tiles;
    for (int block = packer.blocks.begin; block < packer.blocks.end; ++block)
      tiles.push_back(array.tile(row_index, block));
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

}  // namespace vlasta::inline array
