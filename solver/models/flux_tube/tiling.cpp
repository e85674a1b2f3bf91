#include "solver/models/flux_tube/case.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Narrower blocks make rows too short to stream from memory.
constexpr int least_columns = 128;
/// A bracket takes about so many times as long as a sweep over as many points.
constexpr double bracket_weight = 4;
/// With fewer batches, the first to arrive and the last to leave are much of a transpose.
constexpr int least_batches_in_pipeline = 8;

int automatic_blocks(const TubeGrid& grid, const RunPlan& plan, double points, int ranks) {
  const int rows = divide_up(grid.plane.rows(), ranks);
  const int workers = std::max(plan.cpu_workers, 1);
  const int widest = std::max(grid.plane.size() / ranks / least_columns, 1);
  // Each block of a transpose is a message of its own.
  const int most = std::min(widest, ranks > 1 ? 2 * workers : max_blocks);
  return blocks_for_cpus(workers, 2, 2 * points, rows, most);
}

int automatic_batches(const TubeGrid& grid, const RunPlan& plan, double points) {
  const int groups = divide_up(grid.groups(), plan.ranks);
  return blocks_for_cpus(std::max(plan.cpu_workers, 1), 4, bracket_weight * points, groups, groups);
}

/// The values of a WavePlane.
std::vector<Axis> plane_axes(const TubeCase& config) {
  Axis ky = index_axis("ky", config.plane.rows());
  ky.nodes = config.ky;
  return {index_axis("part_of_kx", 2 * config.plane.row_waves()), ky};
}

std::vector<Axis> axes_of_planes(const TubeCase& config) {
  std::vector axes{config.v_axis(), config.space_axes[2], config.mu_axis()};
  if (!config.is_slab()) axes.push_back(index_axis("species", config.grid().species));
  return axes;
}

Partition cut_waves(const TubeGrid& grid, int blocks, int ranks) {
  return Partition::cut_slabs(std::array{2 * grid.plane.row_waves(), grid.plane.rows()},
                              std::min(blocks, max_blocks), ranks);
}

/// The groups that a stage must have together.
int coupled_groups(const TubeGrid& grid) {
  return grid.z_points * (grid.has_collisions ? grid.mu_points : 1);
}

/// A linear run has few waves and no bracket, so its tiles are whole rings.
Tiling tiling_of_rings(const TubeCase& config, const RunPlan& plan, const BlockCounts& asked) {
  constexpr int least_linear_columns = 32;
  const TubeGrid grid = config.grid();
  const int units = grid.groups() / coupled_groups(grid);
  const int block_ranks = plan.uses_halos ? 1 : plan.ranks;
  const int ring_ranks = plan.ranks / block_ranks;
  // Each point costs about as much as a few of a sweep.
  const double points =
      (2 + grid.v_points / 8.0) * grid.plane.size() * grid.groups() * grid.v_points / plan.ranks;
  const int workers = std::max(plan.cpu_workers, 1);
  const int own_units = divide_up(units, ring_ranks);
  const int own_batches =
      blocks_for_cpus(workers, 1, points, own_units, std::min(own_units, workers));
  const int most_blocks = std::min(divide_up(grid.plane.size() / block_ranks, least_linear_columns),
                                   divide_up(workers, own_batches));
  const int own_blocks = blocks_for_cpus(divide_up(workers, own_batches), 1, points / own_batches,
                                         divide_up(grid.plane.rows(), block_ranks), most_blocks);
  int batches = asked.velocity.value_or(own_batches * ring_ranks);
  if (config.granularity.batch) batches = divide_up(grid.groups(), *config.granularity.batch);
  return {plane_axes(config), axes_of_planes(config),
          cut_waves(grid, asked.space.value_or(own_blocks * block_ranks), block_ranks),
          Partition::cut_units(units, coupled_groups(grid) * grid.v_points,
                               std::min(batches, max_blocks), plan.ranks, 1),
          grid.precision};
}

}  // namespace

/// Cuts the waves into blocks, and the planes into batches.
std::vector<Tiling> TubeCase::tilings(const RunPlan& plan, const BlockCounts& asked) const {
  if (shares_out_rings(plan)) return {tiling_of_rings(*this, plan, asked)};
  const int blocks = asked.a_rank;
  const TubeGrid grid = this->grid();
  const bool transposes = plan.ranks > 1 && !plan.uses_halos;
  const int block_ranks = transposes ? plan.ranks : 1;
  const double points = 1.0 * grid.plane.size() * grid.groups() * grid.v_points / plan.ranks;

  int own_batches = blocks > 0 ? blocks : automatic_batches(grid, plan, points);
  if (transposes && has_bracket() && points > 1 << 20)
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
        plane_axes(*this), axes_of_planes(*this), cut_waves(grid, wave_blocks, block_ranks),
        Partition::cut_units(grid.groups(), grid.v_points, std::min(batches, most_batches),
                             plan.ranks, plan.uses_halos ? coupled_groups(grid) : 1),
        precision};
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

}  // namespace vlasta::inline models::flux_tube
