#include "solver/models/slab/costs.hpp"

#include <algorithm>

#include "codelets/slab/codelets.hpp"
#include "solver/models/ledger.hpp"
#include "solver/models/slab/bracket.hpp"
#include "solver/models/slab/real_view.hpp"
#include "solver/models/slab/tables.hpp"
#include "solver/models/tilings.hpp"

namespace vlasta {
namespace {

constexpr int stages = RungeKuttaStage::count;
/// The moments that the stages of a step sum: the density, and at last all.
constexpr int moments_a_step = stages - 1 + slab_moments;

/// Narrower blocks make rows too short to stream from memory.
constexpr int least_columns = 128;
/// A bracket takes about so many times as long as a sweep over as many points.
constexpr double bracket_weight = 4;
/// With fewer batches, the first to arrive and the last to leave are much of a transpose.
constexpr int least_batches_in_pipeline = 8;

int automatic_blocks(const SlabGrid& grid, const RunPlan& plan, double points, int ranks) {
  const int rows = divide_up(grid.plane.rows(), ranks);
  const int workers = std::max(plan.cpu_workers, 1);
  const int widest = std::max(grid.plane.size() / ranks / least_columns, 1);
  // Each block of a transpose is a message of its own.
  const int most = std::min(widest, ranks > 1 ? 2 * workers : max_blocks);
  return blocks_for_cpus(workers, 2, 2 * points, rows, most);
}

int automatic_batches(const SlabGrid& grid, const RunPlan& plan, double points) {
  const int groups = divide_up(grid.groups(), plan.ranks);
  return blocks_for_cpus(std::max(plan.cpu_workers, 1), 4, bracket_weight * points, groups, groups);
}

void add_bracket(const SlabGrid& grid, const SlabShare& share, Ledger& ledger) {
  Costs& costs = ledger.costs();
  const Tiling& tiling = share.tiling;
  const BracketRoom room(grid, share);
  const double line = value_bytes * static_cast<double>(tiling.stride());
  const double planes = tiling.slow.points_of(share.batches).size();
  const double work_bytes = value_bytes * static_cast<double>(room.work_space);
  ledger.reserve_scratch(room.cpu_scratch, room.cuda_scratch);
  costs.spare_bytes = BracketKernel::spares * value_bytes * static_cast<double>(room.spare);
  costs.tile_bytes += room.work_spaces * work_bytes;
  costs.largest_task_bytes =
      std::max(costs.largest_task_bytes, 2 * line * tiling.slow.widest() * tiling.fast.blocks() +
                                             (share.plan.fuse ? 0 : work_bytes));
  costs.tasks += 1 + stages * share.batches.size() * (share.plan.fuse ? 1 : 5);
  // A CPU keeps the padded planes in its caches.
  const double padded = TakeBracket::passes * planes / grid.v_points *
                        static_cast<double>(PaddedSteps::group_size(grid.plane, grid.v_points));
  const bool is_cached = share.plan.fuse && share.plan.gpu_workers == 0;
  costs.memory_traffic_bytes +=
      stages * 2 * value_bytes * (is_cached ? planes * grid.plane.size() : padded);
  if (!share.transposes) return;
  const double visiting = planes * (tiling.fast.blocks() - share.blocks.size());
  costs.sent_bytes +=
      stages * line * (visiting + share.blocks.size() * (tiling.slow.points() - planes));
}

}  // namespace

Tiling slab_tiling(const Config& config, const RunPlan& plan, int blocks) {
  const SlabGrid grid = slab_grid(config);
  const GranularityConfig& asked = config.granularity;
  const bool transposes = plan.ranks > 1 && !plan.uses_halos();
  const int block_ranks = transposes ? plan.ranks : 1;
  const double points = 1.0 * grid.plane.size() * grid.groups() * grid.v_points / plan.ranks;

  int own_batches = blocks > 0 ? blocks : automatic_batches(grid, plan, points);
  if (transposes && points > 1 << 20)
    own_batches = std::max(own_batches, least_batches_in_pipeline);
  // An unfused batch is padded all at once, to seven times its size.
  if (!plan.fuse)
    own_batches = std::max(own_batches, static_cast<int>(std::min(points / (1 << 23), 64.0)));
  if (asked.batch) own_batches = divide_up(divide_up(grid.groups(), plan.ranks), *asked.batch);
  int batches = asked.velocity_blocks.value_or(own_batches * plan.ranks);
  int wave_blocks = asked.space_blocks.value_or(
      block_ranks * (blocks > 0 ? blocks : automatic_blocks(grid, plan, points, block_ranks)));

  const int most_batches = max_blocks * (plan.uses_halos() ? plan.ranks : 1);
  const auto cut = [&] {
    return Tiling{
        Partition::cut_slabs(std::array{2 * grid.plane.row_waves(), grid.plane.rows()},
                             std::min(wave_blocks, max_blocks), block_ranks),
        Partition::cut_units(grid.groups(), grid.v_points, std::min(batches, most_batches),
                             plan.ranks, plan.uses_halos() ? grid.z_points : 1)};
  };
  const auto is_too_large = [&](const Tiling& tiling) {
    return static_cast<double>(tiling.tile_capacity()) *
               (plan.fuse ? 1 : 8 * tiling.fast.blocks()) >
           most_values_a_buffer(plan);
  };
  Tiling tiling = cut();
  while (is_too_large(tiling) && (batches < most_batches || wave_blocks < max_blocks)) {
    (batches < most_batches ? batches : wave_blocks) *= 2;
    tiling = cut();
  }
  return tiling;
}

Costs slab_costs(const Config& config, const RunPlan& plan, int rank) {
  const SlabGrid grid = slab_grid(config);
  const SlabShare share(plan, rank);
  const Tiling& tiling = share.tiling;
  const int blocks = tiling.fast.blocks();
  const double line = value_bytes * static_cast<double>(tiling.stride());
  const int planes_in_row = tiling.slow.points_of(share.batches_in_row).size();
  Ledger ledger(config, plan, rank);
  Costs& costs = ledger.costs();

  costs.tile_bytes = WaveArrays::count * line * planes_in_row * share.blocks.size();
  if (share.transposes) {
    costs.tile_bytes +=
        2 * line * tiling.slow.points_of(share.batches).size() * (blocks - share.blocks.size());
  }
  costs.largest_task_bytes = WaveArrays::count * line * planes_in_row;
  costs.snapshot_bytes = value_bytes * RealView::size(config, grid, share);
  costs.small_bytes = line * grid.z_points * blocks * (1 + slab_moments + slab_fields) +
                      value_bytes * static_cast<double>(grid.nodes_at());
  ledger.reserve_scratch(
      cpu_stage_scratch(grid),
      cuda_stage_scratch(grid, planes_in_row / grid.first_plane(0, 1), tiling.stride()));
  // Over its stages, a fused step reads or writes an array so many times.
  const double passes = plan.fuse ? 17 : 36;
  costs.memory_traffic_bytes =
      passes * value_bytes * planes_in_row * tiling.fast.points_of(share.blocks).size();
  costs.tasks = 1 + stages * (share.blocks.size() * (plan.fuse ? 1 : 3) + blocks);

  const double moment = static_cast<double>(tiling.stride()) * grid.z_points;
  for (int block = 0; plan.uses_halos() && block < blocks; ++block) {
    ledger.add_sums(1, moment, stages - 1);
    ledger.add_sums(1, int{slab_moments} * moment, 1);
  }
  if (share.transposes)
    costs.sent_bytes +=
        value_bytes * moments_a_step * moment * share.blocks.size() * (plan.ranks - 1);
  if (has_bracket(config)) add_bracket(grid, share, ledger);
  return costs;
}

}  // namespace vlasta
