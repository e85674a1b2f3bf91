#include <bit>

#include "solver/array/reduce.hpp"

#include "codelets/reduction/sum.hpp"
#include "solver/array/parts.hpp"

namespace vlasta::inline array {
namespace {

/// Ranks form a tree with rank 0 at its root.
constexpr int fan = 8;

int parent_of(int rank) { return (rank - 1) / fan; }

Range children_of(const World& world) {
  return Range{fan * world.rank() + 1, fan * world.rank() + fan + 1}.overlap({0, world.size()});
}

}  // namespace

Reduction::Reduction(const Context& context, const std::string& label, Tiling sum,
                     const RankGrid& grid, int terms, std::int64_t minimum_at)
    : sum_(context, label, std::move(sum)),
      own_sum_(sum_.on({grid.fast, 1})),
      spans_ranks_(grid.slow > 1),
      minimum_at_(minimum_at) {
  if (grid.fast > 1 && spans_ranks_) throw std::logic_error("a sum's terms are cut both ways");
  const int children = spans_ranks_ ? children_of(context.runtime.world()).size() : 0;
  for (int row = 0; row < sum_.tiling().fast.blocks(); ++row) {
    for (int column = 0; column < sum_.tiling().slow.blocks(); ++column) {
      Buffers& own = terms_.emplace_back();
      Buffer* tile = own_sum_.tile(row, column);
      if (tile == nullptr) continue;
      if (terms == 1 && !spans_ranks_) own.push_back(tile);
      if (terms == 0) {
        std::vector<double> nothing(tile->size());
        if (minimum_at >= 0) nothing[minimum_at] = std::numeric_limits<double>::infinity();
        own.push_back(&buffers_.emplace_back(nothing));
      }
      while (std::ssize(own) < std::max(terms, 1) + std::max(children, 0))
        own.push_back(&buffers_.emplace_back(tile->size()));
    }
  }
}

void Reduction::reduce(int priority, std::optional<Range> columns) {
  const Range taken = columns.value_or(sum_.own_columns());
  for (int row = own_sum_.own_rows().begin; row < own_sum_.own_rows().end; ++row) {
    for (int column = taken.begin; column < taken.end; ++column) add_up(row, column, priority);
  }
  if (own_sum_.grid().fast > 1) redistribute(own_sum_, sum_, [=](int, int) { return priority; });
}

void Reduction::add_up(int row, int column, int priority) {
  const Buffers& terms = terms_[row * sum_.tiling().slow.blocks() + column];
  Buffer& sum = *sum_.tile(row, column);
  if (terms.front() == &sum) return;
  Runtime& runtime = sum_.context().runtime;
  const int rank = runtime.world().rank();
  const Range children = spans_ranks_ ? children_of(runtime.world()) : Range{};
  for (int child = children.begin; child < children.end; ++child)
    runtime.move(nullptr, child, terms[terms.size() - (children.end - child)], rank, priority);
  TaskOptions options = sum_.row_options(row);
  options.priority = priority;
  const int blocks = parts_for(sum_.context().plan, sum.size());
  in_parts(sum_.context(), blocks, sum, [&](const PartWriter& writer, int block) {
    const Range own = even_part(static_cast<int>(sum.size()), blocks, block);
    writer.submit(options,
                  SumParts{(static_cast<double>(terms.size()) + 1) * own.size(), minimum_at_, own},
                  terms, sum);
  });
  if (!spans_ranks_) return;
  if (rank > 0) runtime.move(&sum, rank, nullptr, parent_of(rank), priority);
  broadcast(runtime, sum, priority);
}

void broadcast(Runtime& runtime, Buffer& buffer, int priority) {
  const int rank = runtime.world().rank();
  if (rank > 0) runtime.move(nullptr, parent_of(rank), &buffer, rank, priority);
  const Range children = children_of(runtime.world());
  for (int child = children.begin; child < children.end; ++child)
    runtime.move(&buffer, rank, nullptr, child, priority);
}

double largest_on_any_rank(const World& world, std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::fmax(largest, std::abs(value));
  // Devices round differently, and doubles without a sign are ordered as their bits.
  return std::bit_cast<double>(world.max(std::bit_cast<std::int64_t>(largest)));
}

}  // namespace vlasta::inline array
