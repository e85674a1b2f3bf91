#include <algorithm>
#include <cmath>

#include "solver/array/tilings.hpp"
#include "solver/models/polar/geometry.hpp"

namespace vlasta::inline models::polar {
namespace {

/// Blocks of rows take three passes where whole planes take one, so they must be worth it.
constexpr int least_nodes_a_block = 1 << 14;

struct UsualCounts {
  int space = 1;
  int velocity = 1;  ///< For each rank.
};

/// The fewest parts that are no larger than `wanted` parts would be.
int evenly(int units, double wanted) {
  return divide_up(units, divide_up(units, static_cast<int>(std::clamp(wanted, 1.0, 1.0 * units))));
}

UsualCounts cpu_block_counts(const PolarGeometry& geometry, const RunPlan& plan) {
  const int workers = std::max(plan.cpu_workers, 1);
  const int planes = divide_up(geometry.v.points, plan.ranks / plan.ranks_along("mu"));
  const double worth =
      static_cast<double>(geometry.grid.plane()) * geometry.layers * planes / least_points_a_task;
  const auto wanted = [&](int a_worker) {
    return std::min<double>(worth, divide_up(a_worker * workers, geometry.mu.points));
  };
  const int z_blocks =
      evenly(geometry.layers, std::max(wanted(4), std::min<double>(worth, workers)));
  // Differences also read two planes on each side of a tile.
  if (geometry.takes_differences)
    return {evenly(geometry.layers, std::min(z_blocks, 2 * workers)),
            evenly(planes, std::max(wanted(1) / z_blocks, std::round(planes / 16.0)))};
  // A torus moves each tile's planes by a task of its own.
  if (geometry.curvature > 0) return {z_blocks, evenly(planes, wanted(4))};
  const auto line_blocks = static_cast<int>(
      std::min<std::int64_t>(workers / (geometry.layers * geometry.mu.points),
                             geometry.grid.plane() * planes / least_nodes_a_block));
  return {line_blocks > 2 ? geometry.layers * line_blocks : z_blocks, evenly(planes, wanted(2))};
}

/// Differences on a CPU keep the same band of many planes in the second cache. Planes that lie an
/// odd number of 8 KiB apart keep those bands in different sets.
int gap_between_planes(int row) {
  constexpr int piece = 1024;
  return row < 16 * piece ? 0 : (divide_up(row, piece) | 1) * piece - row;
}

}  // namespace

/// The tiles of one mu, for each group of ranks. Up to one a layer, space blocks are whole planes.
/// More of them cut each plane into the same number of blocks of rows.
std::vector<Tiling> PolarConfig::tilings(const RunPlan& plan, const BlockCounts& asked) const {
  const int groups = plan.ranks_along("mu");
  const PolarGeometry geometry(*this, 0, groups);
  const int blocks = asked.a_rank;
  const PolarGrid& grid = geometry.grid;
  const bool transposes = geometry.is_kinetic && plan.ranks > 1 && !plan.uses_halos;
  const int space_ranks = transposes ? plan.ranks : 1;
  const int velocity_ranks = geometry.is_kinetic ? plan.ranks / groups : 1;
  const UsualCounts usual = blocks > 0 ? UsualCounts{std::min(blocks, geometry.layers), blocks}
                                       : cpu_block_counts(geometry, plan);
  int space = std::min(asked.space.value_or(usual.space), max_blocks);
  if (!geometry.is_kinetic) space = std::max(space, plan.ranks > 1 ? round_up(plan.ranks, 2) : 1);
  int velocity = asked.velocity.value_or(usual.velocity * velocity_ranks);

  // A z block's moments and flow are one buffer each, and MPI counts a message's bytes in 31 bits.
  const int most_layers = static_cast<int>(std::max<std::int64_t>((1 << 26) / grid.plane(), 1));
  space = std::max(space, divide_up(geometry.layers, most_layers));
  int line_blocks =
      geometry.takes_differences || transposes || torus
          ? 1
          : std::max(std::min({space / geometry.layers, grid.angles, max_line_blocks}), 1);
  if (grid.is_disc() && line_blocks > 1) line_blocks -= line_blocks % 2;
  const Partition fast =
      line_blocks > 1
          ? Partition::cut_slabs(std::vector{grid.radii, grid.angles * geometry.layers},
                                 geometry.layers * line_blocks, 1)
          : Partition::cut_slabs(std::vector{static_cast<int>(grid.plane()), geometry.layers},
                                 space, space_ranks);
  const int most_planes = std::max(most_values_a_buffer(plan) / 2 / fast.widest(), 1);
  velocity = std::max(velocity, divide_up(geometry.v.points, most_planes));
  const Tiling first{
      space_axes,
      {geometry.v},
      geometry.is_kinetic ? fast : fast.shared_by(plan.ranks),
      Partition::cut_slabs(std::vector{geometry.v.points},
                           std::min(velocity, max_blocks * (plan.uses_halos ? velocity_ranks : 1)),
                           velocity_ranks),
      Precision::float64,
      geometry.takes_differences && plan.gpu_workers == 0 ? gap_between_planes(fast.widest()) : 0};
  std::vector<Tiling> all(groups, first);
  for (int group = 0; groups > 1 && group < groups; ++group)
    all[group].slow = Partition::joined({&first.slow, 1}, group * velocity_ranks, plan.ranks);
  return all;
}

}  // namespace vlasta::inline models::polar
