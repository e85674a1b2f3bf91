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

double mass_of_shape(const SpeciesConfig& species) {
  const std::vector<double> shape = shape_of(species);
  return species.mass *
         static_cast<double>(std::inner_product(shape.begin(), shape.end(),
                                                volumes_of(species.velocity_axes).begin(), 0.0L));
}

bool varies(const SpeciesConfig& species) {
  return (species.source && depends_on_time(species.source->rate)) ||
         (species.sink && depends_on_time(*species.sink));
}

}  // namespace

Supply::Supply(Runtime& runtime, const RunPlan& plan, const Config& config, Distribution& f)
    : runtime_(runtime),
      plan_(plan),
      config_(config),
      f_(f),
      layout_{static_cast<std::size_t>(points_of(config.space_axes))},
      volumes_(volumes_of(config.space_axes)),
      shape_(shape_of(f.species())),
      mass_of_shape_(mass_of_shape(f.species())),
      profile_(layout_.size(), varies(f.species()),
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

  const double dt = config_.time.dt / 2;
  const double mass_of_density = species.mass * cell_volume(species.velocity_axes);
  long double given = 0;
  long double taken_back = 0;
  for (std::size_t point = 0; point < layout_.points; ++point) {
    const double exponent = loss[point] * dt;
    const double whole = gain[point] * dt;
    loss[point] = -std::expm1(-exponent);
    gain[point] = exponent > 0 ? whole * (loss[point] / exponent) : whole;
    array(SupplyLayout::counted_loss)[point] = mass_of_density * volumes_[point] * loss[point];
    given += volumes_[point] * whole;
    taken_back += volumes_[point] * (whole - gain[point]);
  }
  values[layout_.of(SupplyLayout::given)] = mass_of_shape_ * static_cast<double>(given);
  values[layout_.of(SupplyLayout::taken_back)] = mass_of_shape_ * static_cast<double>(taken_back);
}

void Supply::submit(double time, const StepLog::Slot& slot) {
  Buffer& supply = profile_.at(time);
  runtime_.submit({f_.species().name, -1, 0, plan_.small_tasks}, CountSupply{layout_, slot.at},
                  supply, f_.moments(), slot.page);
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
