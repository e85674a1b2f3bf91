#include "solver/models/slab/field.hpp"

#include "codelets/slab/codelets.hpp"

namespace vlasta {

SlabMoments::SlabMoments(Runtime& runtime, const SlabGrid& grid, const SlabShare& share, int count)
    : runtime_(runtime), share_(share), count_(count) {
  const std::size_t size = share.tiling.stride() * grid.z_points * count;
  for (int block = 0; block < share.all_blocks().end; ++block) {
    all_.push_back(share.plan.uses_halos()
                       ? &sums_.emplace_back(runtime, share.blocks.empty() ? 0 : 1, size).sum()
                       : &rows_.emplace_back(size));
  }
}

void SlabMoments::share() {
  constexpr int priority = 2;
  for (int block = 0; block < std::ssize(sums_); ++block)
    sums_[block].submit({"wave block", block, priority, share_.plan.small_tasks});
  for (int block = 0; block < std::ssize(rows_); ++block) {
    const int keeper = share_.tiling.fast.owner(block);
    for (int step = 1; step < share_.plan.ranks; ++step)
      runtime_.move(all_[block], keeper, all_[block], (keeper + step) % share_.plan.ranks,
                    priority);
  }
}

SlabPotential::SlabPotential(Runtime& runtime, const SlabGrid& grid, const SlabShare& share,
                             Buffer& tables)
    : runtime_(runtime), grid_(grid), share_(share), tables_(tables) {
  for (int block = 0; block < share.all_blocks().end; ++block)
    all_.push_back(&blocks_.emplace_back(share.tiling.stride() * grid.z_points * slab_fields));
}

void SlabPotential::solve(const SlabMoments& moments) {
  for (int block = 0; block < std::ssize(all_); ++block) {
    runtime_.submit({"wave block", block, 2, share_.plan.small_tasks},
                    SolveSlabField{grid_, share_.tiling.fast.block(block), share_.tiling.stride()},
                    tables_, *moments.all()[block], *all_[block]);
  }
}

}  // namespace vlasta
