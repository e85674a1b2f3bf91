#include "solver/models/vlasov_poisson/supply.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/config/timed.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

std::vector<double> shape_of(const SpeciesConfig& species) {
  return species.source ? sampled(species.source->velocity, species.velocity_axes)
                        : std::vector<double>(points_of(species.velocity_axes));
}

/// Of m times the source's shape, and with `of_energy` times v²/2.
double moment_of_shape(const SpeciesConfig& species, bool of_energy) {
  const std::vector<double> shape = shape_of(species);
  const std::vector<double> volumes = volumes_of(species.velocity_axes);
  const std::vector<double> velocities = coordinate_arrays(species.velocity_axes);
  long double sum = 0;
  for (std::size_t at = 0; at < (of_energy ? velocities.size() : shape.size()); ++at) {
    const std::size_t point = at % shape.size();
    sum += shape[point] * volumes[point] * (of_energy ? velocities[at] * velocities[at] / 2 : 1);
  }
  return species.mass * static_cast<double>(sum);
}

/// A charge that appears at x draws this share of its image from the right wall.
double far_wall_share(const Config& config, std::size_t point) {
  if (!config.walls) return 0;
  const auto& [left, right] = config.walls->sides;
  const Axis& x = config.space_axes[0];
  if (left.potential && right.potential)
    return (x.node(static_cast<int>(point % x.points)) - x.min) / x.length();
  if (left.potential || right.potential) return right.potential ? 1 : 0;
  return left.reflects == right.reflects ? 0.5 : (left.reflects ? 1 : 0);
}

bool varies(const SpeciesConfig& species) {
  return (species.source && depends_on_time(species.source->rate)) ||
         (species.sink && depends_on_time(*species.sink));
}

}  // namespace

Supply::Supply(Runtime& runtime, const RunPlan& plan, const Config& config, Distribution& f,
               double dt)
    : runtime_(runtime),
      plan_(plan),
      config_(config),
      f_(f),
      dt_(dt),
      layout_{static_cast<std::size_t>(points_of(config.space_axes))},
      volumes_(volumes_of(config.space_axes)),
      shape_(shape_of(f.species())),
      mass_of_shape_(moment_of_shape(f.species(), false)),
      energy_of_shape_(moment_of_shape(f.species(), true)),
      profile_(layout_.of(SupplyLayout::arrays) + supply_sum_count, varies(f.species()),
               [this](double time, std::span<double> values) { tabulate(time, values); }) {}

void Supply::tabulate(double time, std::span<double> values) const {
  const SpeciesConfig& species = f_.species();
  const auto array = [&](SupplyLayout::Array which) {
    return values.subspan(layout_.of(which), layout_.points);
  };
  const std::span<double> loss = array(SupplyLayout::loss);
  const std::span<double> gain = array(SupplyLayout::gain);
  std::ranges::fill(values, 0);
  if (species.source) sample_at(species.source->rate, Sign::any, config_.space_axes, time, gain);
  if (species.sink) sample_at(*species.sink, Sign::not_negative, config_.space_axes, time, loss);

  const double mass_of_density = species.mass * cell_volume(species.velocity_axes);
  long double given = 0;
  long double taken_back = 0;
  for (std::size_t point = 0; point < layout_.points; ++point) {
    const double exponent = loss[point] * dt_;
    const double whole = gain[point] * dt_;
    loss[point] = -std::expm1(-exponent);
    gain[point] = exponent > 0 ? whole * (loss[point] / exponent) : whole;
    array(SupplyLayout::counted_loss)[point] = mass_of_density * volumes_[point] * loss[point];
    array(SupplyLayout::counted_gain)[point] = mass_of_shape_ * volumes_[point] * gain[point];
    array(SupplyLayout::far_wall_share)[point] = far_wall_share(config_, point);
    given += volumes_[point] * whole;
    taken_back += volumes_[point] * (whole - gain[point]);
  }
  const std::span<double> sums = values.last(supply_sum_count);
  sums[mass_given] = mass_of_shape_ * static_cast<double>(given);
  sums[kinetic_energy_given] = energy_of_shape_ * static_cast<double>(given);
  sums[mass_taken] = mass_of_shape_ * static_cast<double>(taken_back);
}

void Supply::submit(double time, Buffer& field, const StepLog::Slot& slot) {
  Buffer& supply = profile_.at(time);
  const CountSupply counting{layout_, static_cast<int>(config_.space_axes.size()),
                             config_.walls ? config_.space_axes[0].points : 0,
                             f_.species().charge / f_.species().mass, slot.at};
  runtime_.submit({f_.species().name, -1, 0, plan_.small_tasks}, counting, supply, f_.moments(),
                  field, slot.page);
  for (const StateStrip& row : f_.own_strips()) {
    if (row.tiles.empty()) return;
    runtime_.submit(row.options, ApplySupply{layout_, row.shape, row.first_row, row.first_column},
                    supply, shape_, row.tiles);
  }
}

void Supply::count(Ledger& ledger, const Tiling& tiling) {
  Costs& costs = ledger.costs();
  costs.small_bytes += value_bytes * (tiling.slow.points() +
                                      (1.0 + Profile::times_in_flight * SupplyLayout::arrays) *
                                          tiling.fast.points());
  costs.memory_traffic_bytes += 4 * bytes_of(tiling.precision) * ledger.own_points(tiling);
  costs.tasks += 2 * (1 + tiling.fast.blocks());
}

}  // namespace vlasta
