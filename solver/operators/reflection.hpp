#pragma once

#include <optional>

#include "codelets/sweep/irregular/edges.hpp"
#include "solver/operators/sweep.hpp"

namespace vlasta::inline operators {

/// Shows each velocity block what it sees in reflecting walls: the edges in x of the opposite
/// velocities, which are copied for it unless it holds them itself.
class WallReflection {
 public:
  /// `plan` is that of the drifts, and has mirrors along x.
  WallReflection(const DistributedArray& f, const SweepPlan& plan);

  MirrorImages seen_by(int velocity_block) const;
  /// Before each drift, on every rank.
  void update();

 private:
  bool can_shift_in_pairs() const;
  std::vector<int> blocks_seen_by(int velocity_block) const;
  Tiling tiling_of_edges() const;
  RankGrid grid_of_readers() const;

  const DistributedArray& f_;
  const IrregularAxis& axis_;
  Reflection reflection_;
  EdgeCopy copy_;
  std::optional<DistributedArray> edges_;
  std::optional<DistributedArray> seen_edges_;
};

}  // namespace vlasta::inline operators
