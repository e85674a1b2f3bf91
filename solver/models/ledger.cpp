#include "solver/models/ledger.hpp"

#include <algorithm>
#include <array>

#include "codelets/halo/exchange.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

Sweep outline_of(const Config& config, const RunPlan& plan, std::span<const Axis> axes) {
  Sweep sweep;
  sweep.scheme = config.scheme.interpolation;
  sweep.dimensions = static_cast<int>(axes.size());
  sweep.swept = {0, sweep.dimensions};
  sweep.shape = plan.kernels;
  std::ranges::copy(swept_axes(axes), sweep.axes);
  return sweep;
}

double velocities_in(const Tiling& tiling, Range blocks) {
  return tiling.slow.points_of(blocks).size();
}

double line_bytes(const Tiling& tiling) {
  return bytes_of(tiling.precision) * static_cast<double>(tiling.stride());
}

}  // namespace

double Ledger::own_points(const Tiling& tiling) const {
  return tiling.fast.points() * velocities_in(tiling, tiling.slow.blocks_of(rank_));
}

void Ledger::reserve_scratch(std::size_t cpu_size, std::size_t cuda_size) {
  costs_.cpu_scratch_bytes = std::max(
      costs_.cpu_scratch_bytes, value_bytes * static_cast<double>(cpu_size) * plan_.cpu_workers);
  costs_.gpu_scratch_bytes =
      std::max(costs_.gpu_scratch_bytes, value_bytes * static_cast<double>(cuda_size));
}

void Ledger::hold(const SpeciesConfig& species, const Tiling& tiling, bool kicks_copies) {
  const int all_rows = tiling.fast.blocks();
  const int rows = plan_.kicked_rows(tiling, rank_).size();
  const Range in_row = plan_.blocks_in_row(tiling, rank_);
  const double own_bytes = line_bytes(tiling) * velocities_in(tiling, tiling.slow.blocks_of(rank_));
  const double row_bytes = line_bytes(tiling) * velocities_in(tiling, in_row);
  costs_.tile_bytes +=
      all_rows * own_bytes + rows * (row_bytes - own_bytes) + (plan_.fuse ? 0 : rows * row_bytes);
  constexpr double bytes_a_handle = 9000;
  costs_.handle_bytes += bytes_a_handle * (plan_.fuse ? 1 : 2) * rows * in_row.size();
  const double task_bytes =
      line_bytes(tiling) * tiling.slow.widest() * std::max(all_rows, in_row.size());
  costs_.largest_task_bytes = std::max(costs_.largest_task_bytes, task_bytes);
  if (plan_.has_spare_tiles) costs_.spare_bytes += task_bytes;
  if (kicks_copies)
    costs_.snapshot_bytes += plan_.rows_copied_at_once(tiling) * row_bytes * (plan_.fuse ? 1 : 2);
  costs_.small_bytes +=
      value_bytes * static_cast<double>(species.velocity_axes.size() + 1) * tiling.slow.points();

  const StripShape column{
      {0, tiling.fast.points()}, tiling.slow.widest(), 1, tiling.stride(), tiling.precision};
  const StripShape row{{0, tiling.slow.points()},
                       tiling.fast.widest(),
                       plan_.fuse ? tiling.stride() : 1,
                       1,
                       tiling.precision};
  for (const auto& [axes, shape] :
       {std::pair{&config_.space_axes, &column}, {&species.velocity_axes, &row}}) {
    const Sweep outline = outline_of(config_, plan_, *axes);
    std::size_t cuda_size = 0;
    if constexpr (built_with_cuda) cuda_size = cuda_sweep_scratch(outline, *shape);
    reserve_scratch(cpu_sweep_scratch(outline, *shape), cuda_size);
  }
}

int Ledger::stages_of(const SpeciesConfig& species) const {
  return static_cast<int>(species.velocity_axes.size()) *
         (bands_of(config_.scheme.interpolation) > 0 ? 2 : 1);
}

void Ledger::add_drifts(const SpeciesConfig& species, const Tiling& tiling, int drifts) {
  const int stages = stages_of(species);
  const int columns = tiling.slow.blocks_of(rank_).size();
  const int sums = species.velocity_axes.size() == config_.space_axes.size() ? 1 : 0;
  const double passes = plan_.fuse ? 1 : stages + 0.5 * sums;
  costs_.memory_traffic_bytes +=
      drifts * passes * 2 * bytes_of(tiling.precision) * own_points(tiling);
  costs_.tasks += drifts * columns * (plan_.fuse ? 1 : stages + 1 + sums);
  if (sums > 0) add_sums(columns, tiling.fast.points(), drifts);
}

void Ledger::add_kicks(const SpeciesConfig& species, const Tiling& tiling, int kicks) {
  const int stages = stages_of(species);
  const int rows = plan_.kicked_rows(tiling, rank_).size();
  const Range in_row = plan_.blocks_in_row(tiling, rank_);
  costs_.memory_traffic_bytes +=
      kicks * (plan_.fuse ? 1 : stages + 2) * 2 * bytes_of(tiling.precision) * own_points(tiling);
  costs_.tasks += kicks * rows * (plan_.fuse ? 1 : stages + 1 + 2 * in_row.size());
  const double own = velocities_in(tiling, tiling.slow.blocks_of(rank_));
  costs_.sent_bytes +=
      kicks * line_bytes(tiling) *
      (rows * (velocities_in(tiling, in_row) - own) + (tiling.fast.blocks() - rows) * own);
  if (outline_of(config_, plan_, species.velocity_axes).spills())
    add_sums(rows, tiling.fast.widest(), kicks);
  if (plan_.uses_halos()) hold_halos(species, tiling, config_.scheme.interpolation, kicks);
}

void Ledger::add_measures(const Tiling& tiling, int measures) {
  const int columns = tiling.slow.blocks_of(rank_).size();
  const double held = costs_.small_bytes;
  add_sums(columns, tiling.fast.points(), measures);
  costs_.small_bytes = held;
  costs_.memory_traffic_bytes += measures * bytes_of(tiling.precision) * own_points(tiling);
  costs_.tasks += measures * columns;
}

void Ledger::add_sums(int parts, double size, int sums) {
  const int children = std::min(plan_.ranks - 1, 8);
  // They are kept twice, and used in turns.
  costs_.small_bytes += 2 * value_bytes * (parts + 1 + children) * size;
  costs_.sent_bytes += sums * value_bytes * size * (rank_ == 0 ? children : 1);
  if (parts > 1 || plan_.ranks > 1) costs_.tasks += sums;
}

void Ledger::hold_halos(const SpeciesConfig& species, const Tiling& tiling, Interpolation scheme,
                        int exchanges) {
  const Axis& slowest = species.velocity_axes.back();
  const int plane = tiling.slow.points() / slowest.points;
  const HaloRoutes halos(slabs_of(tiling.slow, plane, plan_.ranks),
                         slowest.boundary == Boundary::periodic, scheme, 1);
  std::array<int, 2> givers{};
  for (const HaloRoute& route : halos.routes()) {
    if (route.to == rank_ && ++givers[route.upper ? 1 : 0] == 2)
      costs_.tasks += exchanges * tiling.fast.blocks();
    const double bytes = line_bytes(tiling) * plane * route.rows.size() * tiling.fast.blocks();
    if (route.to == rank_) costs_.small_bytes += bytes;
    if (route.from != rank_) continue;
    const bool packs = block_that_is(route, tiling.slow, plane) < 0;
    if (packs) costs_.tasks += exchanges * tiling.fast.blocks();
    if (route.to == rank_) continue;
    if (packs) costs_.small_bytes += bytes;
    costs_.sent_bytes += exchanges * bytes;
  }
}

}  // namespace vlasta
