#pragma once

#include <deque>

#include "codelets/reduction/all_sum.hpp"
#include "codelets/slab/grid.hpp"
#include "solver/models/slab/wave_arrays.hpp"

namespace vlasta {

/// The first so many SlabMoments of each block of waves, which every rank gets.
class SlabMoments {
 public:
  SlabMoments(Runtime& runtime, const SlabGrid& grid, const SlabShare& share, int count);

  int count() const { return count_; }
  /// For the sums over a row that this rank keeps.
  Buffer& part(int block) { return sums_.empty() ? *all_[block] : sums_[block].part(0); }
  /// Every rank calls it, after submitting the tasks that write its parts.
  void share();
  const Buffers& all() const { return all_; }

 private:
  Runtime& runtime_;
  const SlabShare& share_;
  int count_;
  std::deque<AllSum> sums_;  ///< Where ranks keep parts of rows,
  std::deque<Buffer> rows_;  ///< and where they keep whole ones.
  Buffers all_;
};

/// The SlabFields of each block of waves, which every rank solves for itself.
class SlabPotential {
 public:
  SlabPotential(Runtime& runtime, const SlabGrid& grid, const SlabShare& share, Buffer& tables);

  void solve(const SlabMoments& moments);
  const Buffers& all() const { return all_; }

 private:
  Runtime& runtime_;
  const SlabGrid& grid_;
  const SlabShare& share_;
  Buffer& tables_;
  std::deque<Buffer> blocks_;
  Buffers all_;
};

}  // namespace vlasta
