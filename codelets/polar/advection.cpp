#include "codelets/polar/advection.hpp"
#include "codelets/polar/feet.hpp"

namespace vlasta {
namespace {

struct StageSizes {
  std::size_t feet = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

StageSizes stage_sizes(const PlanePlan& plan, const PolarBatch& batch) {
  const PlaneSweep sweep = plan.bind(nullptr, batch.layers, batch.planes, batch.blocks);
  const std::size_t groups = batch.is_one_task() ? 0 : sweep.groups();
  return {2UL * batch.layers * divide_up(sweep.grid.angles, batch.blocks) * sweep.grid.radii,
          groups * sweep.row_layout().group_step, groups * sweep.column_layout().group_step};
}

Buffers first_of(std::deque<Buffer>& buffers, int count) {
  Buffers some;
  for (int index = 0; index < count; ++index) some.push_back(&buffers[index]);
  return some;
}

}  // namespace

std::size_t PolarBatch::staged_size(const PlanePlan& plan) const {
  const StageSizes sizes = stage_sizes(plan, *this);
  return blocks * (sizes.feet + sizes.rows + sizes.columns);
}

PolarAdvection::PolarAdvection(Runtime& runtime, Interpolation scheme, const PolarGrid& grid,
                               const PolarBatch& largest, bool stops_at_walls)
    : runtime_(runtime),
      plan_(scheme, grid),
      tables_(plan_.tables()),
      largest_(largest),
      stops_at_walls_(stops_at_walls),
      stages_(largest.at_once) {
  const PlaneSweep sweep = plan_.bind(nullptr, largest.layers, largest.planes, largest.blocks);
  runtime.reserve_scratch(cpu_plane_scratch(sweep),
                          largest.is_one_task() ? cuda_plane_scratch(sweep) : 0);
  const StageSizes sizes = stage_sizes(plan_, largest);
  for (Stages& stages : stages_) {
    for (int block = 0; block < largest.blocks; ++block) {
      stages.feet.emplace_back(sizes.feet);
      if (largest.is_one_task()) continue;
      stages.rows.emplace_back(sizes.rows);
      stages.columns.emplace_back(sizes.columns);
    }
  }
}

void PolarAdvection::submit(std::span<const Block> slab, Buffer& flow, double dt, Buffer& outside,
                            int first_plane) {
  Stages& stages = stages_[calls_++ % stages_.size()];
  const int blocks = largest_.blocks;
  const PlaneSweep sweep = plan_.bind(nullptr, 1, 1, blocks);
  const int layers = blocks > 1 ? 1 : static_cast<int>(slab[0].shape.batch / sweep.grid.plane());
  const auto planes = [&](int block) {
    return PlaneBlock{plan_, slab[block].shape, layers, blocks, block, first_plane};
  };
  for (int block = 0; block < blocks; ++block) {
    if (!slab[block].is_moved_here) continue;
    runtime_.submit(slab[block].options,
                    DisplacePolar{{sweep.grid, layers, sweep.rows(block), dt, stops_at_walls_}},
                    flow, stages.feet[block]);
  }
  if (largest_.is_one_task()) {
    return runtime_.submit(slab[0].options, SweepPolar{planes(0)}, slab[0].tiles, tables_,
                           stages.feet[0], outside);
  }
  for (int block = 0; block < blocks; ++block) {
    const Buffers opposite =
        sweep.ghosts > 0 && blocks > 1 ? slab[(block + blocks / 2) % blocks].tiles : Buffers();
    runtime_.submit(slab[block].options, PrepareRadial{planes(block)}, slab[block].tiles, opposite,
                    tables_, stages.rows[block]);
  }
  for (int block = 0; block < sweep.column_blocks(); ++block) {
    runtime_.submit(slab[block].options, PreparePoloidal{planes(block)},
                    first_of(stages.rows, blocks), tables_, stages.columns[block]);
  }
  for (int block = 0; block < blocks; ++block) {
    if (!slab[block].is_moved_here) continue;
    runtime_.submit(slab[block].options, InterpolatePolar{planes(block)},
                    first_of(stages.columns, sweep.column_blocks()), stages.feet[block], outside,
                    slab[block].tiles);
  }
}

}  // namespace vlasta
