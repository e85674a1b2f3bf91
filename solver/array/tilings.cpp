#include "solver/array/tilings.hpp"

#include <algorithm>
#include <cmath>

namespace vlasta::inline array {
namespace {

/// Narrower space blocks waste lanes and padding, and narrower velocity blocks add much to the
/// sums.
constexpr int least_space_bytes = 512;
constexpr int least_velocity_points = 16;

/// The slices of the slowest axes that blocks are made of, if there are to be `blocks` of them.
int units_of(std::span<const Axis> axes, int blocks) {
  int units = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend() && units < blocks; ++axis)
    units *= axis->points;
  return units;
}

/// CPU workers wait for the widest block, so for them a group is cut finer where whole slices would
/// make one much wider than the mean.
Partition cut_group(const RunPlan& plan, std::span<const Axis> axes, int blocks, int ranks) {
  Partition coarse = Partition::cut(extents_of(axes), std::min(blocks, max_blocks), ranks);
  if (plan.gpu_workers > 0 || coarse.widest() <= 1.5 * coarse.points() / coarse.blocks())
    return coarse;
  const int units = units_of(axes, 4 * coarse.blocks());
  return Partition::cut_units(units, coarse.points() / units, coarse.blocks(), ranks, 1);
}

/// The slowest axis takes the ranks that the plan leaves to it.
void cut_for_halos(Tiling& tiling, const RunPlan& plan, Range ranks, int blocks, int edge) {
  std::vector<int> along;
  int inner = 1;
  for (const Axis& axis : std::span(tiling.slow_axes).first(tiling.slow_axes.size() - 1))
    inner *= along.emplace_back(plan.ranks_along(axis.name));
  along.push_back(ranks.size() / inner);
  std::vector<Partition> boxes;
  if (inner == 1)
    boxes.push_back(Partition::cut_slabs(extents_of(tiling.slow_axes), blocks, ranks.size(), edge));
  for (int index = 0; inner > 1 && index < ranks.size(); ++index) {
    const Box box = even_box(tiling.slow_axes, along, index);
    const int last = static_cast<int>(along.size()) - 1;
    boxes.push_back(Partition::cut_slabs(std::array{box.stride(last), box.nodes[last].size()},
                                         divide_up(blocks, ranks.size()), 1, edge));
  }
  tiling.slow = Partition::joined(boxes, ranks.begin, plan.ranks);
  if (inner > 1) tiling.slow_ranks = along;
}

}  // namespace

int blocks_for_cpus(int workers, int a_worker, double points, int units, int most, int pieces) {
  const double wanted =
      std::min({points / least_points_a_task, 1.0 * std::max(8, a_worker * workers), 1.0 * most,
                1.0 * max_blocks});
  const auto penalty = [&](int blocks) {
    const int rounds = divide_up(blocks, workers);
    const int shared = blocks > units ? units * pieces : units;
    const double uneven =
        1.0 * rounds * divide_up(shared, blocks) / shared * std::min<double>(workers, wanted);
    return uneven + 0.1 * std::abs(std::log(blocks / wanted));
  };
  int best = 1;
  for (int blocks = 2; blocks <= std::min<double>({1.5 * wanted, 1.0 * units * pieces, 1.0 * most});
       ++blocks) {
    if (penalty(blocks) < penalty(best)) best = blocks;
  }
  return best;
}

Tiling tiling_for_sweeps(const RunPlan& plan, const std::vector<Axis>& space_axes,
                         const std::vector<Axis>& velocity_axes, const BlockCounts& blocks,
                         Interpolation scheme, Precision precision, std::optional<Range> group) {
  const Range ranks = group.value_or(Range{0, plan.ranks});
  const int space_ranks = plan.uses_halos ? 1 : plan.ranks;
  const double points = static_cast<double>(points_of(space_axes)) *
                        static_cast<double>(points_of(velocity_axes)) / ranks.size();
  // Every rank waits for the slowest, so halos want small tasks. A transpose pays for each tile.
  const int a_worker = plan.ranks == 1 ? 4 : (plan.uses_halos ? 7 : 2);
  const auto automatic = [&](std::span<const Axis> axes, int sharers, int least_points,
                             bool splits) {
    if (blocks.a_rank > 0) return blocks.a_rank * sharers;
    const int workers = std::max(plan.cpu_workers, 1);
    const auto own = static_cast<int>(divide_up<std::int64_t>(points_of(axes), sharers));
    const int most =
        std::max({own / least_points, std::min(workers, divide_up(4 * own, least_points)), 1});
    const int units = units_of(axes, 2 * workers * sharers);
    return sharers * blocks_for_cpus(workers, a_worker, points, divide_up(units, sharers), most,
                                     splits ? units_of(axes, units + 1) / units : 1);
  };
  // Split rows of x would slow the drift. Those of vx cost nothing, but for mirrors and halos.
  const bool splits_vx = plan.ranks == 1 && space_axes[0].boundary != Boundary::wall;
  int space_blocks = blocks.space.value_or(
      automatic(space_axes, space_ranks, least_space_bytes / bytes_of(precision), false));
  int velocity_blocks = blocks.velocity.value_or(
      automatic(velocity_axes, ranks.size(), least_velocity_points, splits_vx));

  // Between CPUs, a tile that is a neighbour's usual halo travels as it is, with no packing.
  const int edge = bands_of(scheme) == 0 && plan.gpu_workers == 0 ? taps_of(scheme) / 2 : 0;
  const auto cut = [&] {
    Tiling tiling{space_axes, velocity_axes, cut_group(plan, space_axes, space_blocks, space_ranks),
                  cut_group(plan, velocity_axes, velocity_blocks, plan.ranks), precision};
    if (plan.uses_halos)
      cut_for_halos(tiling, plan, ranks, std::min(velocity_blocks, max_blocks * ranks.size()),
                    edge);
    return tiling;
  };
  // A halo may be as large as a whole row.
  const auto is_too_large = [&](const Tiling& tiling) {
    const double lines =
        plan.uses_halos ? 2.0 * tiling.slow.points() / ranks.size() : tiling.slow.widest();
    return lines * static_cast<double>(tiling.stride()) > most_values_a_buffer(plan);
  };
  Tiling tiling = cut();
  while (is_too_large(tiling) && std::min(space_blocks, velocity_blocks) < max_blocks) {
    const bool cuts_space =
        space_blocks < max_blocks && (plan.uses_halos || space_blocks <= velocity_blocks);
    (cuts_space ? space_blocks : velocity_blocks) *= 2;
    tiling = cut();
  }
  return tiling;
}

}  // namespace vlasta::inline array
