#include "solver/models/vlasov_poisson/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "codelets/reduction/diagnostics.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/splitting.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta {
namespace {

/// The totals come first, and then those of each species.
void add_tally_quantities(const Config& config, std::vector<Quantity>& quantities) {
  const auto add = [&](const std::string& group) {
    quantities.push_back({group + "source_mass", "mass that sources have given", {}});
    quantities.push_back({group + "sink_mass", "mass that sinks have taken", {}});
  };
  add("");
  for (const SpeciesConfig& species : config.species) {
    add(species.name + "/");
    quantities.push_back(
        {species.name + "/outflow", "mass that has left through open velocity edges", {}});
  }
}

void add_tallies(const Measurement& now, const std::vector<double>& outflows, Row& row) {
  const std::size_t totals = row.size();
  row.resize(totals + tally_size);
  for (std::size_t index = 0; index < now.tallies.size(); ++index) {
    for (int entry = 0; entry < tally_size; ++entry) {
      row[totals + entry] += now.tallies[index][entry];
      row.push_back(now.tallies[index][entry]);
    }
    row.push_back(outflows[index]);
  }
}

}  // namespace

Measurement::Measurement(const Config& config)
    : species(config.species.size()),
      field(1 + 2 * config.output.modes.size()),
      tallies(std::ranges::any_of(config.species, &SpeciesConfig::has_supply) ? species.size() : 0),
      walls(wall_measurement_size(config)) {}

Measurement::Measurement(const Config& config, std::span<const double> records,
                         const Measurement& earlier)
    : Measurement(config) {
  tallies = earlier.tallies;
  const double space_cell = cell_volume(config.space_axes);
  field[0] = 0.5 * space_cell * records[field_squared];
  std::copy_n(records.begin() + space_sum_count + total_count, field.size() - 1, field.begin() + 1);
  std::ranges::copy(records.first(record_size(config)).last(walls.size()), walls.begin());
  for (std::size_t index = 0; index < species.size(); ++index) {
    const std::span<const double> sums = records.subspan(index * record_size(config));
    const std::span<const double> totals = sums.subspan(space_sum_count);
    const double cell = space_cell * cell_volume(config.species[index].velocity_axes);
    const double weight = config.species[index].mass * cell;
    std::array<double, entries>& own = species[index];
    own[mass] = weight * sums[density_sum];
    own[outflow] = earlier.species[index][outflow] + weight * sums[outflow_sum];
    for (int axis = 0; axis < max_group_axes; ++axis)
      own[momentum + axis] = weight * totals[momentum_x + axis];
    own[kinetic_energy] = 0.5 * weight * totals[speed_squared];
    own[f_squared] = cell * totals[Total::f_squared];
    own[min_f] = totals[minimum];
    own[density_field_squared] = cell * sums[SpaceSum::density_field_squared];
  }
}

bool Measurement::is_finite() const {
  const auto all_finite = [](const auto& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  return all_finite(field) && std::ranges::all_of(species, all_finite);
}

std::size_t record_size(const Config& config) {
  return int{space_sum_count} + int{total_count} + 2 * config.output.modes.size() +
         wall_measurement_size(config);
}

std::vector<Quantity> row_quantities(const Config& config) {
  std::vector<Quantity> quantities{
      {"time", "time", {}},
      {"mass", "mass of all species", {}},
      {"outflow", "mass that has left through open velocity edges", {}},
      {"l2_norm", "L2 norms of f, summed over species", {}},
      {"kinetic_energy", "kinetic energy of all species", {}},
      {"field_energy", "energy of the electric field, at field_time", {}},
      {"total_energy", "kinetic plus field energy", {}},
      {"field_time", "time of field_energy and the modes: half a step back under strang-xvx", {}}};
  for (const SpeciesConfig& species : config.species) {
    quantities.push_back({species.name + "/mass", "mass", {}});
    for (const Axis& axis : config.space_axes) {
      quantities.push_back(
          {species.name + "/momentum_" + axis.name, "momentum along " + axis.name, {}});
    }
    quantities.push_back({species.name + "/kinetic_energy", "kinetic energy", {}});
    quantities.push_back({species.name + "/min_f", "least value of f", {}});
  }
  const Coordinate modes = counting("mode", config.output.modes.size());
  quantities.push_back(
      {"mode_real", "real part of a Fourier amplitude of phi, at field_time", {modes}});
  quantities.push_back({"mode_imag", "imaginary part of that amplitude", {modes}});
  if (std::ranges::any_of(config.species, &SpeciesConfig::has_supply))
    add_tally_quantities(config, quantities);
  add_wall_quantities(config, quantities);
  return quantities;
}

bool is_staggered(const Config& config, std::int64_t step) {
  return config.scheme.splitting != Splitting::strang_xvx && step > 0;
}

double pending_kick(const Config& config, std::int64_t step) {
  if (!is_staggered(config, step)) return 0;
  return composition_of(config.scheme.splitting).outer_kick * config.time.dt;
}

Row make_row(const Config& config, std::int64_t step, const Measurement& now,
             const Measurement& next) {
  const double dt = config.time.dt;
  const bool staggered = is_staggered(config, step);
  const double merged_kick = 2 * pending_kick(config, step);
  double mass = 0;
  std::vector<double> outflows;
  double l2_norm = 0;
  double kinetic_energy = 0;
  Row of_species;
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    const auto& before = now.species[index];
    const auto whole = [&](int entry) {
      // The next measurement may also follow a drift, in which the walls took their share.
      const double taken =
          taken_by_walls(config, next, index, entry) - taken_by_walls(config, now, index, entry);
      return staggered ? std::midpoint(before[entry], next.species[index][entry] + taken)
                       : before[entry];
    };
    // Kinetic energy is quadratic in the kick, so the mean of its ends is a little too high.
    const SpeciesConfig& species = config.species[index];
    const double curvature = std::pow(species.charge * merged_kick, 2) / (8 * species.mass);
    const double kinetic =
        whole(Measurement::kinetic_energy) - curvature * before[Measurement::density_field_squared];
    of_species.push_back(whole(Measurement::mass));
    for (int axis = 0; axis < std::ssize(config.space_axes); ++axis) {
      of_species.push_back(whole(Measurement::momentum + axis));
    }
    of_species.insert(of_species.end(), {kinetic, before[Measurement::min_f]});
    mass += whole(Measurement::mass);
    outflows.push_back(whole(Measurement::outflow));
    l2_norm += std::sqrt(species.collisions ? whole(Measurement::f_squared)
                                            : before[Measurement::f_squared]);
    kinetic_energy += kinetic;
  }
  const double time = static_cast<double>(step) * dt;
  const double field_time = staggered || step == 0 ? time : time - dt / 2;
  Row row{time,
          mass,
          std::accumulate(outflows.begin(), outflows.end(), 0.0),
          l2_norm,
          kinetic_energy,
          now.field[0],
          kinetic_energy + now.field[0],
          field_time};
  row.insert(row.end(), of_species.begin(), of_species.end());
  for (const std::size_t part : {1, 2}) {
    for (std::size_t at = part; at < now.field.size(); at += 2) row.push_back(now.field[at]);
  }
  if (!now.tallies.empty()) add_tallies(now, outflows, row);
  add_wall_values(config, now, time, row);
  return row;
}

}  // namespace vlasta
