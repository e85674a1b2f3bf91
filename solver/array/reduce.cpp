#include <bit>

#include "solver/array/reduce.hpp"

#include "codelets/reduction/sum.hpp"
#include "solver/array/parts.hpp"

namespace vlasta::inline array {
namespace {

/// Some ranks, as a tree.
struct Tree {
  static constexpr int fan = 8;
  Range ranks;
  int root;

  int rank_at(int place) const { return ranks.begin + (root - ranks.begin + place) % ranks.size(); }
  int place_of(int rank) const { return (rank - root + ranks.size()) % ranks.size(); }
  int parent_of(int rank) const { return rank_at((place_of(rank) - 1) / fan); }
  std::vector<int> children_of(int rank) const {
    std::vector<int> children;
    const int first = fan * place_of(rank) + 1;
    for (int place = first; ranks.contains(rank) && place < std::min(first + fan, ranks.size());
         ++place)
      children.push_back(rank_at(place));
    return children;
  }
};

}  // namespace

Reduction::Reduction(const Context& context, const std::string& label, Tiling sum,
                     const RankGrid& grid, int terms, std::int64_t minimum_at)
    : sum_(context, label, std::move(sum)),
      own_sum_(sum_.on({grid.fast, 1})),
      writers_(grid.slow > 1 ? grid.holders.value_or(Range{0, context.plan.ranks})
                             : Range{context.rank(), context.rank() + 1}),
      spans_ranks_(grid.slow > 1),
      minimum_at_(minimum_at) {
  if (grid.fast > 1 && spans_ranks_) throw std::logic_error("a sum's terms are cut both ways");
  const auto children = std::ssize(Tree{writers_, writers_.begin}.children_of(context.rank()));
  for (int row = 0; row < sum_.tiling().fast.blocks(); ++row) {
    for (int column = 0; column < sum_.tiling().slow.blocks(); ++column) {
      Buffers& own = terms_.emplace_back();
      Buffer* tile = own_sum_.tile(row, column);
      if (tile == nullptr || !writers_.contains(context.rank())) continue;
      if (terms == 1 && writers_.size() == 1) own.push_back(tile);
      if (terms == 0) {
        std::vector<double> nothing(tile->size());
        if (minimum_at >= 0) nothing[minimum_at] = std::numeric_limits<double>::infinity();
        own.push_back(&buffers_.emplace_back(nothing));
      }
      while (std::ssize(own) < std::max(terms, 1) + children)
        own.push_back(&buffers_.emplace_back(tile->size()));
    }
  }
}

void Reduction::reduce(int priority, std::optional<Range> columns) {
  const Range taken = columns.value_or(sum_.own_columns());
  for (int row = own_sum_.own_rows().begin; row < own_sum_.own_rows().end; ++row) {
    for (int column = taken.begin; column < taken.end; ++column)
      add_up(row, column, priority, {0, sum_.context().plan.ranks});
  }
  if (own_sum_.grid().fast > 1) redistribute(own_sum_, sum_, [=](int, int) { return priority; });
}

void Reduction::reduce_among_holders(Range columns) {
  for (int row = 0; row < sum_.tiling().fast.blocks(); ++row) {
    for (int column = columns.begin; column < columns.end; ++column)
      add_up(row, column, 2, writers_);
  }
}

Buffer& Reduction::reduce_row(int row) {
  add_up(row, 0, 2, writers_);
  return *sum_.tile(row);
}

void Reduction::add_up(int row, int column, int priority, Range readers) {
  const Buffers& terms = terms_[row * sum_.tiling().slow.blocks() + column];
  Buffer& sum = *sum_.tile(row, column);
  Runtime& runtime = sum_.context().runtime;
  if (!terms.empty() && terms.front() != &sum) {
    const int rank = runtime.world().rank();
    const Tree tree{writers_, writers_.begin};
    const std::vector<int> children = tree.children_of(rank);
    for (std::size_t term = terms.size() - children.size(); const int child : children)
      runtime.move(nullptr, child, terms[term++], rank, priority);
    TaskOptions options = sum_.row_options(row);
    options.priority = priority;
    const int blocks = parts_for(sum_.context().plan, sum.size());
    in_parts(sum_.context(), blocks, sum, [&](const PartWriter& writer, int block) {
      const Range own = even_part(static_cast<int>(sum.size()), blocks, block);
      writer.submit(
          options, SumParts{(static_cast<double>(terms.size()) + 1) * own.size(), minimum_at_, own},
          terms, sum);
    });
    if (rank != tree.root) runtime.move(&sum, rank, nullptr, tree.parent_of(rank), priority);
  }
  if (spans_ranks_) broadcast(runtime, sum, priority, writers_.begin, readers);
}

void broadcast(Runtime& runtime, Buffer& buffer, int priority, int root,
               std::optional<Range> ranks) {
  const int rank = runtime.world().rank();
  const Tree tree{ranks.value_or(Range{0, runtime.world().size()}), root};
  if (rank != root) runtime.move(nullptr, tree.parent_of(rank), &buffer, rank, priority);
  for (const int child : tree.children_of(rank))
    runtime.move(&buffer, rank, nullptr, child, priority);
}

double largest_on_any_rank(const World& world, std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::fmax(largest, std::abs(value));
  // Devices round differently, and doubles without a sign are ordered as their bits.
  return std::bit_cast<double>(world.max(std::bit_cast<std::int64_t>(largest)));
}

}  // namespace vlasta::inline array
