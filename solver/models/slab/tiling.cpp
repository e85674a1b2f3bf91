#include "solver/models/slab/measurement.hpp"

namespace vlasta::inline models::slab {
namespace {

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

/// The doubles of a WavePlane.
std::vector<Axis> plane_axes(const WavePlane& plane) {
  Axis ky = index_axis("ky", plane.rows());
  ky.nodes = wavenumbers("ky", plane.highest_y, plane.lowest_ky).nodes;
  return {index_axis("part_of_kx", 2 * plane.row_waves()), ky};
}

}  // namespace

/// Cuts the waves into blocks, and the planes into batches.
std::vector<Tiling> SlabConfig::tilings(const RunPlan& plan, const BlockCounts& asked) const {
  const int blocks = asked.a_rank;
  const SlabGrid grid = slab_grid(*this);
  const std::vector<Axis>& velocities = species_grids[0].velocity_axes;
  const bool transposes = plan.ranks > 1 && !plan.uses_halos;
  const int block_ranks = transposes ? plan.ranks : 1;
  const double points = 1.0 * grid.plane.size() * grid.groups() * grid.v_points / plan.ranks;

  int own_batches = blocks > 0 ? blocks : automatic_batches(grid, plan, points);
  if (transposes && points > 1 << 20)
    own_batches = std::max(own_batches, least_batches_in_pipeline);
  // An unfused batch is padded all at once, to seven times its size.
  if (!plan.fuse)
    own_batches = std::max(own_batches, static_cast<int>(std::min(points / (1 << 23), 64.0)));
  if (granularity.batch)
    own_batches = divide_up(divide_up(grid.groups(), plan.ranks), *granularity.batch);
  int batches = asked.velocity.value_or(own_batches * plan.ranks);
  int wave_blocks = asked.space.value_or(
      block_ranks * (blocks > 0 ? blocks : automatic_blocks(grid, plan, points, block_ranks)));

  const int most_batches = max_blocks * (plan.uses_halos ? plan.ranks : 1);
  const auto cut = [&] {
    return Tiling{
        plane_axes(grid.plane),
        {velocities[0], space_axes[2], velocities[1]},
        Partition::cut_slabs(std::array{2 * grid.plane.row_waves(), grid.plane.rows()},
                             std::min(wave_blocks, max_blocks), block_ranks),
        Partition::cut_units(grid.groups(), grid.v_points, std::min(batches, most_batches),
                             plan.ranks, plan.uses_halos ? grid.z_points : 1)};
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
  return {tiling};
}

}  // namespace vlasta::inline models::slab
