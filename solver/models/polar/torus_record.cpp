#include "solver/models/polar/torus_record.hpp"
#include "codelets/torus/moments.hpp"

namespace vlasta::inline models::polar {

double TorusRecord::field_energy(std::span<const double> record) const {
  return 0.5 * integral(profile(record, field_energy_profile));
}

PolarHealth TorusRecord::read(std::int64_t step, std::span<const double> record) {
  const auto damped = [&](int kind) {
    std::vector<double> departure = profile(record, kind);
    std::ranges::transform(departure, config_.torus->buffer, departure.begin(), std::multiplies());
    return integral(departure);
  };
  const std::array<double, tallies> rates{
      damped(departure_profile), damped(departure_energy_profile),
      integral(config_.torus->heating) * geometry_.grid.angles * geometry_.layers};
  const double time =
      last_step_ < 0 ? 0 : (static_cast<double>(step) - last_step_) * config_.time.dt;
  for (int tally = 0; tally < tallies; ++tally)
    totals_[tally] += time * (last_rates_[tally] + rates[tally]) / 2;
  last_rates_ = rates;
  last_step_ = static_cast<double>(step);
  PolarHealth health = PolarRecord::read(step, record);
  health.mass_gained = -totals_[sink_mass];
  health.energy_gained = totals_[source_energy] - totals_[sink_energy];
  health.heating = totals_[source_energy];
  return health;
}

void TorusRecord::write_own(RowWriter& row, std::span<const double> record) const {
  row.add("toroidal_momentum", "integral of f times the canonical toroidal momentum",
          integral(profile(record, momentum_profile)));
  row.add("source_energy", "energy that the heating has given", totals_[source_energy]);
  row.add("sink_energy", "energy that the buffers have taken", totals_[sink_energy]);
  row.add("sink_mass", "mass that the buffers have taken", totals_[sink_mass]);
  write_heat_flux(row, profile(record, total_heat_flow));
  std::vector<double> drifting = profile(record, drift_heat_flow);
  for (double& sum : drifting) sum /= 1.0 * geometry_.layers * geometry_.grid.angles;
  row.add("drift_heat_flux_profile", "the flux of the ions' own energy by magnetic drifts",
          radius(), drifting);
  std::vector<double> temperature = profile(record, sum_of_speed_squared);
  std::ranges::transform(
      temperature, profile(record, sum_of_f), temperature.begin(),
      [](double twice_energy, double density) { return twice_energy / (3 * density); });
  row.add("temperature_profile", "two thirds of the mean energy of the ions on a flux surface",
          radius(), temperature);
  row.add("zonal_potential", "the mean of phi over a flux surface", radius(),
          record.last(geometry_.grid.radii));
}

std::vector<Balance> TorusRecord::balances() const {
  return {{"mass", {{"mass", 1}, {"sink_mass", 1}}},
          {"energy", {{"total_energy", 1}, {"sink_energy", 1}, {"source_energy", -1}}},
          {"momentum", {{"toroidal_momentum", 1}}}};
}

void TorusRecord::keep(Archive& checkpoint) {
  std::vector kept{&last_step_};
  for (int tally = 0; tally < tallies; ++tally)
    kept.insert(kept.end(), {&totals_[tally], &last_rates_[tally]});
  checkpoint.keep(list_layout("tallies", "what sources and buffers have given or taken",
                              "tally_entry", kept.size()),
                  kept);
}

}  // namespace vlasta::inline models::polar
