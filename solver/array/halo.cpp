#include "solver/array/halo.hpp"

namespace vlasta::inline array {
namespace {

std::vector<Range> subdomains_of(const Tiling& tiling, int axis, std::span<const int> ranks) {
  std::vector<Range> subdomains;
  for (const int rank : ranks) subdomains.push_back(tiling.box_of(rank).nodes[axis]);
  return subdomains;
}

}  // namespace

Halo::Halo(const DistributedArray& array, int axis, Interpolation scheme, int cells)
    : context_(array.context()),
      tiling_(array.tiling()),
      ranks_(tiling_.ranks_along(axis, context_.rank())),
      place_(static_cast<int>(std::ranges::find(ranks_, context_.rank()) - ranks_.begin())),
      routes_(subdomains_of(tiling_, axis, ranks_),
              tiling_.slow_axes[axis].boundary == Boundary::periodic, scheme, cells) {
  if (ranks_.empty()) return;
  const Box box = tiling_.box_of(context_.rank());
  row_points_ = box.stride(axis);
  own_rows_ = box.nodes[axis].size();
  repeats_ = box.points() / box.stride(axis + 1);
  // A GPU's tiles have no pinned memory on the host to be sent from. A spline nearly always packs,
  // and if it always does, the receiver knows that it can share the memory of the message.
  may_send_tiles_ = repeats_ == 1 && bands_of(scheme) == 0 && context_.plan.gpu_workers == 0;
  std::vector<int> together;
  for (int index = 0; index < std::ssize(routes_.routes()); ++index) {
    const HaloRoute& route = routes_.routes()[index];
    if (route.from != place_ || is_a_tile(route)) continue;
    together.push_back(index);
    // Each of a spline's routes reads most of the same rows. The others start as soon as their
    // edges are ready.
    if (bands_of(scheme) == 0 || std::ssize(together) == max_blocks)
      packers_.push_back(plan_packing(std::exchange(together, {})));
  }
  if (!together.empty()) packers_.push_back(plan_packing(together));
  joiners_ = {plan_joining(false), plan_joining(true)};
  for (int block = 0; block < tiling_.fast.blocks(); ++block) rows_.push_back(allocate_row());
}

int Halo::halo_rows(bool upper) const {
  return upper ? axis().points - axis().kept.end : axis().kept.begin;
}

StripShape Halo::rows_between(std::vector<int> edges) const {
  return {std::move(edges), 1, row_points_ * tiling_.stride(), 1, tiling_.precision};
}

Range Halo::blocks_holding(Range rows) const {
  const Partition& slow = tiling_.slow;
  const int start = slow.points_of(slow.blocks_of(context_.rank())).begin;
  return {slow.block_holding(start + rows.begin * row_points_),
          slow.block_holding(start + (rows.end - 1) * row_points_) + 1};
}

bool Halo::is_a_tile(const HaloRoute& route) const {
  if (!may_send_tiles_ || route.from == route.to) return false;
  const int first = route.terms.front().front().row;
  for (int row = 0; row < route.rows.size(); ++row) {
    const std::vector<RowMix::Term>& terms = route.terms[row];
    if (terms.size() != 1 || terms[0].row != first + row || terms[0].weight != 1) return false;
  }
  const Range blocks = blocks_holding({first, first + route.rows.size()});
  return blocks.size() == 1 &&
         tiling_.slow.block(blocks.begin).size() == route.rows.size() * row_points_;
}

Halo::Mixer Halo::plan_packing(std::vector<int> routes) const {
  std::vector<std::vector<RowMix::Term>> terms;
  std::set<int> sources;
  std::vector<int> made{0};
  for (const int index : routes) {
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      for (const auto& row : routes_.routes()[index].terms) {
        for (RowMix::Term& term : terms.emplace_back(row))
          sources.insert(term.row += repeat * own_rows_);
      }
    }
    made.push_back(static_cast<int>(terms.size()));
  }
  const Range blocks = blocks_holding({*sources.begin(), *sources.rbegin() + 1});
  const Range skipped{tiling_.slow.blocks_of(context_.rank()).begin, blocks.begin};
  std::vector<int> edges = tiling_.slow.edges_of(blocks);
  for (int& edge : edges) edge = (tiling_.slow.points_of(skipped).size() + edge) / row_points_;
  return {{rows_between(edges), rows_between(made), static_cast<int>(sources.size())},
          std::make_unique<Buffer>(RowMix::encode(terms)),
          blocks,
          std::move(routes)};
}

Halo::Mixer Halo::plan_joining(bool upper) const {
  const int rows = halo_rows(upper);
  std::vector<int> edges{0};
  std::vector<std::vector<RowMix::Term>> terms(1UL * repeats_ * rows);
  for (const HaloRoute& route : routes_.routes()) {
    if (route.to != place_ || route.upper != upper) continue;
    int source = edges.back();
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      for (int row = route.rows.begin; row < route.rows.end; ++row)
        terms[repeat * rows + row].push_back({source++, 1});
    }
    edges.push_back(source);
  }
  if (edges.size() < 3) return {};
  return {{rows_between(edges), rows_between({0, repeats_ * rows}), edges.back()},
          std::make_unique<Buffer>(RowMix::encode(terms))};
}

Halo::Row Halo::allocate_row() {
  const auto allocate = [&](int rows) {
    return rows == 0 ? nullptr
                     : &buffers_.emplace_back(tiling_.size_of(row_points_) * rows * repeats_,
                                              context_.runtime.home_of_messages());
  };
  Row row;
  row.halos = {allocate(halo_rows(false)), allocate(halo_rows(true))};
  for (const HaloRoute& route : routes_.routes()) {
    const int side = route.upper ? 1 : 0;
    Buffer* target = route.to == place_ ? row.halos[side] : nullptr;
    if (target != nullptr && joiners_[side].table)
      target = row.pieces[side].emplace_back(allocate(route.rows.size()));
    row.received.push_back(target);
    const bool packs = route.from == place_ && route.to != place_ && !is_a_tile(route);
    row.sent.push_back(packs ? allocate(route.rows.size()) : target);
    if (!may_send_tiles_ && route.from != route.to)
      context_.runtime.share(row.sent.back(), ranks_[route.from], target, ranks_[route.to]);
  }
  return row;
}

RowWithHalos Halo::around(const DistributedArray& array, int row_index) const {
  const auto [lower, upper] = rows_[row_index].halos;
  TileRow row = array.row(row_index);
  StripShape& shape = row.shape;
  if (repeats_ == 1) {
    for (int& edge : shape.first_point) edge += halo_rows(false) * row_points_;
    if (lower != nullptr) shape.first_point.insert(shape.first_point.begin(), 0);
    if (upper != nullptr)
      shape.first_point.push_back(shape.points() + halo_rows(true) * row_points_);
  }
  return {shape, std::move(row.tiles), lower, upper, row.first_column};
}

void Halo::exchange(const DistributedArray& array, int row_index) {
  if (ranks_.empty()) return;
  Runtime& runtime = context_.runtime;
  TaskOptions options = array.row_options(row_index);
  options.priority = 2;
  const Row& row = rows_[row_index];
  for (std::size_t index = 0; const HaloRoute& route : routes_.routes()) {
    runtime.hand_back(row.sent[index], ranks_[route.from], row.received[index], ranks_[route.to]);
    ++index;
  }
  for (const Mixer& packer : packers_) {
    Buffers tiles;
    for (int block = packer.blocks.begin; block < packer.blocks.end; ++block)
      tiles.push_back(array.tile(row_index, block));
    Buffers messages;
    for (const int route : packer.routes) messages.push_back(row.sent[route]);
    runtime.submit(options, packer.codelet, tiles, *packer.table, messages);
  }
  for (std::size_t index = 0; index < routes_.routes().size(); ++index) {
    const HaloRoute& route = routes_.routes()[index];
    if (route.from == route.to) continue;
    Buffer* source = route.from == place_ ? row.sent[index] : nullptr;
    if (route.from == place_ && source == nullptr) {
      const int first = route.terms[0][0].row;
      source = array.tile(row_index, blocks_holding({first, first + 1}).begin);
    }
    runtime.move(source, ranks_[route.from], row.received[index], ranks_[route.to]);
  }
  for (int side = 0; side < 2; ++side) {
    if (const Mixer& joiner = joiners_[side]; joiner.table)
      runtime.submit(options, joiner.codelet, row.pieces[side], *joiner.table,
                     Buffers{row.halos[side]});
  }
}

}  // namespace vlasta::inline array
