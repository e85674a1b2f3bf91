#include "solver/operators/polar_advection.hpp"

namespace vlasta::inline operators {
namespace {

struct StageSizes {
  std::size_t feet = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t sums = 0;
};

StageSizes stage_sizes(const PlanePlan& plan, const PolarBatch& batch) {
  const PlaneSweep sweep = plan.bind(nullptr, batch.layers, batch.planes, batch.blocks);
  const std::size_t groups = batch.is_one_task() ? 0 : sweep.groups();
  return {
      2UL * batch.layers * divide_up(sweep.grid.angles, batch.blocks) * sweep.grid.radii,
      groups * sweep.row_layout().group_step, groups * sweep.column_layout().group_step,
      PlaneBalance::sums_size(sweep.grid, (batch.is_one_task() ? 1 : batch.planes) * batch.layers)};
}

Buffers first_of(std::deque<Buffer>& buffers, int count) {
  Buffers some;
  for (int index = 0; index < count; ++index) some.push_back(&buffers[index]);
  return some;
}

}  // namespace

std::size_t PolarBatch::cpu_scratch(const PlanePlan& plan) const {
  const PlaneSweep sweep = plan.bind(nullptr, layers, planes, blocks);
  return cpu_plane_scratch(sweep) + PlaneBalance::sums_size(sweep.grid, sweep.lanes) +
         2UL * layers * planes;
}

std::size_t PolarBatch::cuda_scratch(const PlanePlan& plan) const {
  const PlaneSweep sweep = plan.bind(nullptr, layers, planes, blocks);
  if (!is_one_task()) return 2UL * layers * planes;
  return cuda_plane_scratch(sweep) + PlaneBalance::sums_size(sweep.grid, layers * planes) +
         2UL * layers * planes;
}

PolarAdvection::PolarAdvection(Runtime& runtime, Interpolation scheme, const PolarGrid& grid,
                               const PolarBatch& largest, FootRule rule)
    : runtime_(runtime),
      plan_(scheme, grid),
      tables_(plan_.tables()),
      largest_(largest),
      rule_(rule),
      stages_(largest.at_once) {
  runtime.reserve_scratch(largest.cpu_scratch(plan_), largest.cuda_scratch(plan_));
  const StageSizes sizes = stage_sizes(plan_, largest);
  for (Stages& stages : stages_) {
    for (int block = 0; block < largest.blocks; ++block) {
      stages.feet.emplace_back(sizes.feet);
      stages.sums.emplace_back(sizes.sums);
      if (largest.is_one_task()) continue;
      stages.rows.emplace_back(sizes.rows);
      stages.columns.emplace_back(sizes.columns);
    }
  }
}

PlaneBlock PolarAdvection::planes_of(std::span<const TileRow> z_block, int block,
                                     int first_plane) const {
  const int blocks = largest_.blocks;
  const std::int64_t plane = plan_.bind(nullptr, 1, 1, blocks).grid.plane();
  const int layers = blocks > 1 ? 1 : static_cast<int>(z_block[0].shape.batch / plane);
  return {plan_, z_block[block].shape, layers, blocks, block, first_plane};
}

void PolarAdvection::weigh(std::span<const TileRow> z_block, Buffer& flow, int first_plane,
                           const Buffers& references, Weighing weighing, Stages& stages) {
  const int blocks = largest_.blocks;
  for (int block = 0; block < blocks; ++block) {
    runtime_.submit(z_block[block].options,
                    WeighPlanes{planes_of(z_block, block, first_plane), weighing},
                    z_block[block].tiles, flow, *references[block], stages.sums[block]);
  }
  for (int block = 0; weighing != Weighing::before && block < blocks; ++block) {
    runtime_.submit(z_block[block].options,
                    BalancePlanes{planes_of(z_block, block, first_plane), weighing},
                    first_of(stages.sums, blocks), flow, *references[block], z_block[block].tiles);
  }
}

void PolarAdvection::restore_mass(std::span<const TileRow> plane, Buffer& flow,
                                  const Buffers& earlier, Weighing weighing) {
  weigh(plane, flow, 0, earlier, weighing, stages_.front());
}

void PolarAdvection::displace(std::span<const TileRow> z_block, int block, Buffer& flow, double dt,
                              Stages& stages) {
  const PlaneSweep sweep = planes_of(z_block, block, 0).bind(nullptr);
  runtime_.submit(z_block[block].options,
                  DisplacePolar{{sweep.grid, sweep.layers, sweep.rows(block), dt, rule_}}, flow,
                  stages.feet[block]);
}

void PolarAdvection::prepare(std::span<const TileRow> z_block, int first_plane, Stages& stages) {
  const int blocks = largest_.blocks;
  const PlaneSweep sweep = plan_.bind(nullptr, 1, 1, blocks);
  for (int block = 0; block < blocks; ++block) {
    const Buffers opposite =
        sweep.ghosts > 0 && blocks > 1 ? z_block[(block + blocks / 2) % blocks].tiles : Buffers();
    runtime_.submit(z_block[block].options, PrepareRadial{planes_of(z_block, block, first_plane)},
                    z_block[block].tiles, opposite, tables_, stages.rows[block]);
  }
  for (int block = 0; block < sweep.column_blocks(); ++block) {
    runtime_.submit(z_block[block].options, PreparePoloidal{planes_of(z_block, block, first_plane)},
                    first_of(stages.rows, blocks), tables_, stages.columns[block]);
  }
}

void PolarAdvection::gather(std::span<const TileRow> z_block, int block, Buffer& outside,
                            int first_plane, Stages& stages) {
  const PlaneBlock planes = planes_of(z_block, block, first_plane);
  runtime_.submit(z_block[block].options, InterpolatePolar{planes},
                  first_of(stages.columns, planes.bind(nullptr).column_blocks()),
                  stages.feet[block], outside, z_block[block].tiles);
}

void PolarAdvection::interpolate(std::span<const TileRow> plane, Buffer& flow, double dt,
                                 Buffer& outside, Range moved) {
  for (int block = moved.begin; block < moved.end; ++block) {
    displace(plane, block, flow, dt, stages_.front());
    gather(plane, block, outside, 0, stages_.front());
  }
}

void PolarAdvection::submit(std::span<const TileRow> z_block, Buffer& flow, double dt,
                            Buffer& outside, int first_plane, Buffer* profiles) {
  Stages& stages = stages_[calls_++ % stages_.size()];
  const int blocks = largest_.blocks;
  const Buffers references(profiles == nullptr ? 0 : blocks, profiles);
  for (int block = 0; block < blocks; ++block) displace(z_block, block, flow, dt, stages);
  if (largest_.is_one_task()) {
    return runtime_.submit(z_block[0].options, SweepPolar{planes_of(z_block, 0, first_plane)},
                           z_block[0].tiles, tables_, stages.feet[0], outside, flow, references);
  }
  if (profiles != nullptr) weigh(z_block, flow, first_plane, references, Weighing::before, stages);
  prepare(z_block, first_plane, stages);
  for (int block = 0; block < blocks; ++block) gather(z_block, block, outside, first_plane, stages);
  if (profiles != nullptr) weigh(z_block, flow, first_plane, references, Weighing::after, stages);
}

}  // namespace vlasta::inline operators
