#include "solver/models/vlasov_poisson/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "codelets/reduction/diagnostics.hpp"
#include "codelets/reduction/drive_power.hpp"
#include "codelets/source/tally.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta {
namespace {

/// The totals come first, and then those of each species.
void add_tally_quantities(const Config& config, std::vector<Quantity>& quantities) {
  const auto add = [&](const std::string& group) {
    quantities.push_back({group + "source_mass", "mass that sources have given", {}});
    quantities.push_back({group + "sink_mass", "mass that sinks have taken", {}});
    quantities.push_back(
        {group + "source_energy", "kinetic and potential energy that sources have given", {}});
    quantities.push_back(
        {group + "sink_energy", "kinetic and potential energy that sinks have taken", {}});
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
  row.resize(totals + Measurement::tally_entries);
  for (std::size_t index = 0; index < now.tallies.size(); ++index) {
    for (int entry = 0; entry < Measurement::tally_entries; ++entry) {
      row[totals + entry] += now.tallies[index][entry];
      row.push_back(now.tallies[index][entry]);
    }
    row.push_back(outflows[index]);
  }
}

/// The uniform field that walls at two fixed potentials make.
double wall_field(const Config& config) {
  if (!config.walls) return 0;
  const auto& [left, right] = config.walls->sides;
  if (!left.potential || !right.potential) return 0;
  return (*left.potential - *right.potential) / config.space_axes[0].length();
}

bool is_driven(const Config& config) { return !config.drive.empty() || wall_field(config) != 0; }

std::size_t drive_sums_size(const Config& config) {
  return config.drive.empty() ? 0 : drive_sum_count;
}

}  // namespace

Measurement::Measurement(const Config& config)
    : species(config.species.size()),
      field(1 + 2 * config.output.modes.size()),
      tallies(std::ranges::any_of(config.species, &SpeciesConfig::has_supply) ? species.size() : 0),
      walls(wall_measurement_size(config)) {}

Measurement::Measurement(const Config& config, std::span<const double> records,
                         const Interval& interval, const Measurement& earlier)
    : Measurement(config) {
  time = interval.time;
  const double space_cell = cell_volume(config.space_axes);
  field[0] = 0.5 * space_cell * records[field_squared];
  std::copy_n(records.begin() + space_sum_count + total_count, field.size() - 1, field.begin() + 1);
  std::ranges::copy(records.first(record_size(config) - drive_sums_size(config)).last(walls.size()),
                    walls.begin());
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
  add_supplies(config, records, interval.supplies, earlier);
  add_drive_work(config, records, interval, earlier);
}

void Measurement::add_supplies(const Config& config, std::span<const double> entry, int supplies,
                               const Measurement& earlier) {
  tallies = earlier.tallies;
  for (std::size_t index = 0; supplies > 0 && index < tallies.size(); ++index) {
    if (!config.species[index].has_supply()) continue;
    Tally& tally = tallies[index];
    double kinetic = 0;
    for (int supply = 0; supply < supplies; ++supply) {
      const std::span<const double> sums = entry.subspan(supply_sums_at(config, index, supply));
      tally[source_mass] += sums[mass_given];
      tally[sink_mass] += sums[mass_taken];
      tally[source_energy] += sums[kinetic_energy_given] + sums[potential_energy_given];
      tally[sink_energy] += sums[potential_energy_taken];
      kinetic += sums[kinetic_energy_given];
    }
    if (!config.species[index].sink) continue;
    // No kick lies between the two measurements, so what else is missing went into the sink.
    const auto held = [&](const Measurement& at) {
      return at.species[index][kinetic_energy] + taken_by_walls(config, at, index, kinetic_energy);
    };
    tally[sink_energy] += held(earlier) + kinetic - held(*this);
  }
}

void Measurement::add_drive_work(const Config& config, std::span<const double> entry,
                                 const Interval& interval, const Measurement& earlier) {
  drive_work = drive_work_at_step = earlier.drive_work;
  for (std::size_t index = 0; is_driven(config) && index < species.size(); ++index) {
    const SpeciesConfig& own = config.species[index];
    const double lost = taken_by_walls(config, *this, index, momentum) -
                        taken_by_walls(config, earlier, index, momentum);
    drive_work += wall_field(config) * own.charge / own.mass * (time - earlier.time) *
                  (species[index][momentum] + lost / 2);
    if (config.drive.empty() || interval.kick() == 0) continue;
    const std::span<const double> sums =
        entry.first((index + 1) * record_size(config)).last(drive_sum_count);
    const double cell = cell_volume(config.space_axes) * cell_volume(own.velocity_axes);
    const auto work_in = [&](double dt) {
      const double impulse = own.charge * dt;
      return cell * impulse * (sums[drive_velocity] + impulse / (2 * own.mass) * sums[drive_field]);
    };
    drive_work += work_in(interval.kick());
    drive_work_at_step += work_in(interval.kick_before);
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
         wall_measurement_size(config) + drive_sums_size(config);
}

std::size_t supply_sums_at(const Config& config, std::size_t species, int supply) {
  return config.species.size() * record_size(config) + (2 * species + supply) * supply_sum_count;
}

std::size_t log_entry_size(const Config& config) {
  return supply_sums_at(config, config.species.size(), 0);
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
  if (is_driven(config))
    quantities.push_back(
        {"drive_work", "work of the drive, and of a voltage between the walls", {}});
  return quantities;
}

Row make_row(const Config& config, const Measurement& now, const Measurement& next,
             const Interval& interval, double field_lag) {
  const bool staggered = interval.kick_before != 0;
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
      return staggered ? std::lerp(before[entry], next.species[index][entry] + taken,
                                   interval.kick_before / interval.kick())
                       : before[entry];
    };
    // Kinetic energy is quadratic in the kick, so the mean of its ends is a little too high.
    const SpeciesConfig& species = config.species[index];
    const double curvature = species.charge * species.charge * interval.kick_before *
                             interval.kick_after / (2 * species.mass);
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
  Row row{now.time,
          mass,
          std::accumulate(outflows.begin(), outflows.end(), 0.0),
          l2_norm,
          kinetic_energy,
          now.field[0],
          kinetic_energy + now.field[0],
          now.time - field_lag};
  row.insert(row.end(), of_species.begin(), of_species.end());
  for (const std::size_t part : {1, 2}) {
    for (std::size_t at = part; at < now.field.size(); at += 2) row.push_back(now.field[at]);
  }
  if (!now.tallies.empty()) add_tallies(now, outflows, row);
  add_wall_values(config, now, row);
  if (is_driven(config)) row.push_back(staggered ? next.drive_work_at_step : now.drive_work);
  return row;
}

}  // namespace vlasta
