#include "codelets/reduction/all_sum.hpp"

#include <limits>

#include "codelets/reduction/sum.hpp"

namespace vlasta {
namespace {

/// Ranks form a tree with rank 0 at its root.
constexpr int fan = 8;

int parent_of(int rank) { return (rank - 1) / fan; }

Range children_of(int rank, int ranks) {
  return Range{fan * rank + 1, fan * rank + fan + 1}.overlap({0, ranks});
}

}  // namespace

AllSum::AllSum(Runtime& runtime, int parts, std::size_t size, std::int64_t minimum_at)
    : runtime_(runtime), minimum_at_(minimum_at) {
  const World& world = runtime.world();
  for (int part = 0; part < parts; ++part) parts_.emplace_back(size);
  if (parts == 0) {
    std::vector<double> nothing(size);
    if (minimum_at >= 0) nothing[minimum_at] = std::numeric_limits<double>::infinity();
    parts_.emplace_back(nothing);
  }
  for (int child = 0; child < children_of(world.rank(), world.size()).size(); ++child) {
    received_.emplace_back(size);
  }
  const bool is_trivial = parts_.size() == 1 && world.size() == 1;
  sum_ = is_trivial ? &parts_.front() : &sums_.emplace_back(size);
}

void AllSum::submit(const TaskOptions& options) {
  if (sums_.empty()) return;
  const int own = runtime_.world().rank();
  const int ranks = runtime_.world().size();
  for (int rank = ranks - 1; rank >= 0; --rank) {
    if (rank == own) {
      Buffers terms;
      for (Buffer& part : parts_) terms.push_back(&part);
      for (Buffer& part : received_) terms.push_back(&part);
      const double values = static_cast<double>((terms.size() + 1) * sum_->size());
      runtime_.submit(options, SumParts{values, minimum_at_}, terms, *sum_);
    }
    if (rank == 0) break;
    Buffer* target = parent_of(rank) == own ? &received_[(rank - 1) % fan] : nullptr;
    runtime_.move(sum_, rank, target, parent_of(rank), options.priority);
  }
  for (int rank = 1; rank < ranks; ++rank)
    runtime_.move(sum_, parent_of(rank), sum_, rank, options.priority);
}

}  // namespace vlasta
