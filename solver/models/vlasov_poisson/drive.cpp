#include "solver/models/vlasov_poisson/drive.hpp"

#include <algorithm>

#include "codelets/reduction/drive_power.hpp"
#include "solver/config/timed.hpp"

namespace vlasta {

Drive::Drive(Runtime& runtime, const RunPlan& plan, const Config& config,
             std::deque<Distribution>& species)
    : runtime_(runtime),
      plan_(plan),
      species_(species),
      total_field_(config.drive.size() * points_of(config.space_axes)),
      values_(total_field_.size(), std::ranges::any_of(config.drive, depends_on_time),
              [&config](double time, std::span<double> values) {
                const std::size_t points = points_of(config.space_axes);
                for (std::size_t axis = 0; axis < config.drive.size(); ++axis) {
                  sample_at(config.drive[axis], Sign::any, config.space_axes, time,
                            values.subspan(axis * points, points));
                }
              }) {
  for (const Distribution& f : species) {
    const bool has_tiles = !f.tiling().slow.blocks_of(runtime.world().rank()).empty();
    sums_.emplace_back(runtime, has_tiles ? f.tiling().fast.blocks() : 0, drive_sum_count);
    const std::size_t scratch = SumDrive::scratch_size(f.tiling().fast.widest());
    runtime.reserve_scratch(scratch, scratch);
  }
}

void Drive::add_to(Buffer& field, double time) {
  time_ = time;
  runtime_.submit({"drive", -1, 2, plan_.small_tasks},
                  SumParts{3.0 * static_cast<double>(total_field_.size())},
                  Buffers{&field, &values_.at(time)}, total_field_);
}

void Drive::measure(std::size_t species, const Buffers& space_weights) {
  Distribution& f = species_[species];
  for (int row = 0; const StateStrip& strip : f.own_strips()) {
    if (strip.tiles.empty()) break;
    runtime_.submit(strip.options,
                    SumDrive{{strip.shape, f.velocity_rates(strip.first_row)},
                             f.tiling().fast.points(),
                             strip.first_column},
                    strip.tiles, f.velocities(), f.velocity_weights(), space_weights,
                    values_.at(time_), total_field_, sums_[species].part(row++));
  }
  sums_[species].submit({f.species().name, -1, 0, plan_.small_tasks});
}

void Drive::count(Ledger& ledger, const Config& config, const RunPlan& plan, int rank, int kicks) {
  Costs& costs = ledger.costs();
  costs.tasks += kicks;
  costs.small_bytes += value_bytes * (1 + Profile::times_in_flight) *
                       static_cast<double>(config.drive.size() * points_of(config.space_axes));
  for (const Tiling& tiling : plan.tilings) {
    const int rows = tiling.slow.blocks_of(rank).empty() ? 0 : tiling.fast.blocks();
    costs.tasks += kicks * rows;
    costs.memory_traffic_bytes += kicks * bytes_of(tiling.precision) * ledger.own_points(tiling);
    ledger.add_sums(rows, drive_sum_count, kicks);
  }
}

}  // namespace vlasta
