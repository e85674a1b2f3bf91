#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "runtime/buffer.hpp"
#include "runtime/world.hpp"

namespace vlasta::inline runtime {

/// Memory that two ranks of a host both map. It comes from one nameless, sparse file, in which each
/// pair of ranks has a region.
class SharedPages {
 public:
  /// Collective. It has nothing to give unless it is `wanted`, and all ranks can open that file.
  SharedPages(const World& world, bool wanted);
  ~SharedPages();
  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;

  /// Replaces `memory` by the next pages of the ranks `from` and `to`, and returns whether it
  /// could. The two make the same calls and get the same answers. The pages last as long as those
  /// of `to`.
  bool place(HostMemory& memory, int from, int to);

 private:
  const World& world_;
  int first_rank_;
  int file_ = -1;
  std::map<std::pair<int, int>, std::int64_t> used_;
};

}  // namespace vlasta::inline runtime
