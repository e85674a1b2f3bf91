#include <functional>
#include <numeric>

#include "solver/array/partition.hpp"

namespace vlasta::inline array {
namespace {

int product(std::span<const int> extents) {
  return std::accumulate(extents.begin(), extents.end(), 1, std::multiplies<>());
}

}  // namespace

Partition::Partition(int units, int unit, int blocks, int ranks, int edge, int grain) {
  const int owners = std::min(ranks, units / grain);
  blocks = std::clamp(blocks, owners, units);
  for (int rank = 0; rank < owners; ++rank) {
    // Ranks get equal shares of the points, whatever their shares of the blocks.
    const Range grains = even_part(units / grain, owners, rank);
    const Range share{grains.begin * grain, grains.end * grain};
    const int count = blocks == units
                          ? share.size()
                          : std::min(even_part(blocks, owners, rank).size(), share.size());
    const auto append = [&](Range part, int parts) {
      for (int block = 0; block < parts; ++block)
        edges_.push_back((part.begin + even_part(part.size(), parts, block).end) * unit);
    };
    const Range inner{share.begin + edge, share.end - edge};
    if (edge > 0 && count >= 8 && inner.size() >= 2 * edge) {
      append({share.begin, inner.begin}, 1);
      append(inner, std::min(count - 2, inner.size()));
      append({inner.end, share.end}, 1);
    } else {
      append(share, count);
    }
    first_blocks_.push_back(this->blocks());
  }
  first_blocks_.resize(ranks + 1, this->blocks());
}

Partition Partition::cut(std::span<const int> extents, int blocks, int ranks) {
  std::size_t uncut = extents.size() - 1;
  while (uncut > 0 && product(extents.subspan(uncut)) < std::max(blocks, ranks)) --uncut;
  return {product(extents.subspan(uncut)), product(extents.first(uncut)), blocks, ranks, 0};
}

Partition Partition::cut_slabs(std::span<const int> extents, int blocks, int ranks, int edge) {
  return {extents.back(), product(extents.first(extents.size() - 1)), blocks, ranks, edge};
}

Partition Partition::cut_units(int units, int unit, int blocks, int ranks, int grain) {
  return {units, unit, blocks, ranks, 0, grain};
}

Partition Partition::joined(std::span<const Partition> parts, int first_rank, int ranks) {
  Partition all;
  all.first_blocks_.resize(first_rank + 1, 0);
  for (const Partition& part : parts) {
    for (const int first : std::span(part.first_blocks_).subspan(1))
      all.first_blocks_.push_back(all.blocks() + first);
    for (const int before = all.points(); const int edge : std::span(part.edges_).subspan(1))
      all.edges_.push_back(before + edge);
  }
  all.first_blocks_.resize(ranks + 1, all.blocks());
  return all;
}

Partition Partition::merged(int blocks_each) const {
  Partition coarse = *this;
  coarse.edges_.clear();
  for (int block = 0; block <= blocks(); block += blocks_each)
    coarse.edges_.push_back(edges_[block]);
  for (int& first : coarse.first_blocks_) first = divide_up(first, blocks_each);
  return coarse;
}

Partition Partition::shared_by(int ranks) const {
  Partition shared = *this;
  shared.first_blocks_ = {0};
  for (int rank = 0; rank < ranks; ++rank)
    shared.first_blocks_.push_back(even_part(blocks(), ranks, rank).end);
  return shared;
}

int Partition::block_holding(int point) const {
  return static_cast<int>(std::ranges::upper_bound(edges_, point) - edges_.begin()) - 1;
}

int Partition::widest() const {
  int widest = 0;
  for (int index = 0; index < blocks(); ++index) widest = std::max(widest, block(index).size());
  return widest;
}

int Partition::owner(int block) const {
  return static_cast<int>(std::ranges::upper_bound(first_blocks_, block) - first_blocks_.begin()) -
         1;
}

std::vector<int> Partition::edges_of(Range blocks) const {
  std::vector<int> edges;
  for (int index = blocks.begin; index <= blocks.end; ++index) {
    edges.push_back(edges_[index] - edges_[blocks.begin]);
  }
  return edges;
}

}  // namespace vlasta::inline array
