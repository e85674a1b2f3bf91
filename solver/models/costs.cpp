#include "solver/models/costs.hpp"

#include <algorithm>
#include <array>

#include "codelets/fft/poisson.hpp"
#include "codelets/halo/exchange.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

constexpr double value_bytes = sizeof(double);

Sweep outline_of(const Config& config, const RunPlan& plan, std::span<const Axis> axes) {
  Sweep sweep;
  sweep.scheme = config.scheme.interpolation;
  sweep.dimensions = static_cast<int>(axes.size());
  sweep.swept = {0, sweep.dimensions};
  sweep.shape = plan.kernels;
  std::ranges::copy(swept_axes(axes), sweep.axes);
  return sweep;
}

/// Adds up what one rank needs, a species at a time.
class Ledger {
 public:
  Ledger(const Config& config, const RunPlan& plan, int rank)
      : config_(config),
        plan_(plan),
        rank_(rank),
        dimensions_(static_cast<int>(config.space_axes.size())),
        space_points_(static_cast<double>(points_of(config.space_axes))),
        drifts_(config.scheme.splitting == Splitting::strang ? 1 : 2) {
    const auto field_scratch = PoissonKernel::scratch_size(box_of(config.space_axes));
    reserve_scratch(field_scratch, field_scratch);
    costs_.small_bytes = 2 * value_bytes * (dimensions_ + 1) * space_points_;
    costs_.tasks = 1;
  }

  void add(const SpeciesConfig& species, const Tiling& tiling) {
    add_tiles(tiling);
    add_sweeps(species, tiling);
    if (plan_.uses_halos()) add_halos(species, tiling);
    const int columns = tiling.slow.blocks_of(rank_).size();
    costs_.small_bytes +=
        value_bytes * (2 * (columns + 1 + std::min(plan_.ranks - 1, 8)) * space_points_ +
                       (dimensions_ + 1.0) * tiling.slow.points());
    const int sum_messages = std::min(plan_.ranks - 1, rank_ == 0 ? 8 : 1);
    costs_.sent_bytes +=
        value_bytes * sum_messages * (drifts_ * space_points_ + tiling.fast.widest());
  }

  const Costs& costs() const { return costs_; }

 private:
  double velocities_in(const Tiling& tiling, Range blocks) const {
    return tiling.slow.points_of(blocks).size();
  }

  void reserve_scratch(std::size_t cpu_size, std::size_t cuda_size) {
    costs_.cpu_scratch_bytes = std::max(
        costs_.cpu_scratch_bytes, value_bytes * static_cast<double>(cpu_size) * plan_.cpu_workers);
    costs_.gpu_scratch_bytes =
        std::max(costs_.gpu_scratch_bytes, value_bytes * static_cast<double>(cuda_size));
  }

  void add_tiles(const Tiling& tiling) {
    const double line_bytes = value_bytes * static_cast<double>(tiling.stride());
    const int all_rows = tiling.fast.blocks();
    const int rows = plan_.kicked_rows(tiling, rank_).size();
    const Range in_row = plan_.blocks_in_row(tiling, rank_);
    const double own = velocities_in(tiling, tiling.slow.blocks_of(rank_));
    const double row_bytes = line_bytes * velocities_in(tiling, in_row);
    const double visiting = rows * (row_bytes - line_bytes * own);
    costs_.tile_bytes +=
        all_rows * line_bytes * own + visiting + (plan_.fuse ? 0 : rows * row_bytes);
    costs_.sent_bytes += visiting + (all_rows - rows) * line_bytes * own;

    const double task_bytes = line_bytes * tiling.slow.widest() * std::max(all_rows, in_row.size());
    costs_.largest_task_bytes = std::max(costs_.largest_task_bytes, task_bytes);
    if (plan_.has_spare_tiles) costs_.spare_bytes += task_bytes;
    if (config_.output.snapshot_every > 0 || config_.output.slices_every > 0 ||
        config_.output.moments_every > 0) {
      costs_.snapshot_bytes += plan_.rows_copied_at_once(tiling) * row_bytes * (plan_.fuse ? 1 : 2);
    }
  }

  void add_sweeps(const SpeciesConfig& species, const Tiling& tiling) {
    const StripShape column{{0, tiling.fast.points()}, tiling.slow.widest(), 1, tiling.stride()};
    const StripShape row{
        {0, tiling.slow.points()}, tiling.fast.widest(), plan_.fuse ? tiling.stride() : 1, 1};
    for (const auto& [axes, shape] :
         {std::pair{&config_.space_axes, &column}, {&species.velocity_axes, &row}}) {
      const Sweep outline = outline_of(config_, plan_, *axes);
      std::size_t cuda_size = 0;
      if constexpr (built_with_cuda) cuda_size = cuda_sweep_scratch(outline, *shape);
      reserve_scratch(cpu_sweep_scratch(outline, *shape), cuda_size);
    }

    const Range columns = tiling.slow.blocks_of(rank_);
    const int rows = plan_.kicked_rows(tiling, rank_).size();
    const int stages = dimensions_ * (bands_of(config_.scheme.interpolation) > 0 ? 2 : 1);
    const double passes = plan_.fuse ? drifts_ + 1 : drifts_ * (stages + 0.5) + stages + 2;
    costs_.memory_traffic_bytes +=
        passes * 2 * value_bytes * space_points_ * velocities_in(tiling, columns);

    const bool spills = outline_of(config_, plan_, species.velocity_axes).spills();
    const int a_drift = plan_.fuse ? 1 : stages + 2;
    const int a_kick = plan_.fuse ? 1 : stages + 1 + 2 * plan_.blocks_in_row(tiling, rank_).size();
    const auto sums = [&](int parts) { return parts > 1 || plan_.ranks > 1 ? 1 : 0; };
    costs_.tasks += drifts_ * (a_drift * columns.size() + sums(columns.size())) + a_kick * rows +
                    (spills ? sums(rows) : 0) + 1;
  }

  void add_halos(const SpeciesConfig& species, const Tiling& tiling) {
    const Axis& slowest = species.velocity_axes.back();
    const int plane = tiling.slow.points() / slowest.points;
    const HaloRoutes halos(slabs_of(tiling.slow, plane, plan_.ranks),
                           slowest.boundary == Boundary::periodic, config_.scheme.interpolation, 1);
    std::array<int, 2> givers{};
    for (const HaloRoute& route : halos.routes()) {
      if (route.to == rank_ && ++givers[route.upper ? 1 : 0] == 2)
        costs_.tasks += tiling.fast.blocks();
      const double bytes = value_bytes * static_cast<double>(tiling.stride()) * plane *
                           route.rows.size() * tiling.fast.blocks();
      if (route.to == rank_) costs_.small_bytes += bytes;
      if (route.from != rank_) continue;
      const bool packs = block_that_is(route, tiling.slow, plane) < 0;
      if (packs) costs_.tasks += tiling.fast.blocks();
      if (route.to == rank_) continue;
      if (packs) costs_.small_bytes += bytes;
      costs_.sent_bytes += bytes;
    }
  }

  const Config& config_;
  const RunPlan& plan_;
  int rank_;
  int dimensions_;
  double space_points_;
  int drifts_;
  Costs costs_;
};

}  // namespace

Costs costs_of(const Config& config, const RunPlan& plan) {
  // The first rank adds up the sums, the middle one has two neighbours, the last the widest share.
  Costs most;
  for (const int rank : {0, plan.ranks / 2, plan.ranks - 1}) {
    Ledger ledger(config, plan, rank);
    for (std::size_t species = 0; species < config.species.size(); ++species) {
      ledger.add(config.species[species], plan.tilings[species]);
    }
    for (double Costs::*cost :
         {&Costs::tile_bytes, &Costs::largest_task_bytes, &Costs::spare_bytes,
          &Costs::snapshot_bytes, &Costs::small_bytes, &Costs::cpu_scratch_bytes,
          &Costs::gpu_scratch_bytes, &Costs::memory_traffic_bytes, &Costs::sent_bytes}) {
      most.*cost = std::max(most.*cost, ledger.costs().*cost);
    }
    most.tasks = std::max(most.tasks, ledger.costs().tasks);
  }
  return most;
}

}  // namespace vlasta
