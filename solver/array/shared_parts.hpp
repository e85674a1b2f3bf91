#pragma once

#include <deque>

#include "solver/array/run_plan.hpp"

namespace vlasta::inline array {

/// For ranks that each hold all of a buffer, and work out parts of it: brings each the parts that
/// it needs next. On CPUs.
class SharedParts {
 public:
  struct Run {
    std::size_t first;
    std::size_t count;
  };
  /// What one member of the team gives to another, counted from its first rank.
  using Runs = std::function<std::vector<Run>(int from, int to)>;

  SharedParts(const Context& context, Range team, const Runs& runs);

  void exchange(Buffer& buffer);

 private:
  struct Message {
    Message(int other_rank, std::vector<Run> all);

    int rank;
    std::shared_ptr<const std::vector<Run>> runs;
    Buffer values;
  };

  Context context_;
  std::deque<Message> sent_;
  std::deque<Message> received_;
};

}  // namespace vlasta::inline array
