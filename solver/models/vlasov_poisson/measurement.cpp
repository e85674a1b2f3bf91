#include "solver/models/vlasov_poisson/measurement.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/fft/boltzmann_steps.hpp"
#include "codelets/irregular/wall_sums.hpp"
#include "codelets/reduction/currents.hpp"
#include "codelets/reduction/diagnostics.hpp"
#include "codelets/reduction/drive_power.hpp"
#include "codelets/source/sums.hpp"
#include "solver/models/vlasov_poisson/field_rows.hpp"
#include "solver/models/vlasov_poisson/wall_rows.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// Where the parts of a species' record begin.
struct RecordLayout {
  explicit RecordLayout(const VlasovConfig& config)
      : walls(modes + 2 * config.output.modes.size()),
        kick(walls + wall_measurement_size(config)),
        terms(kick + (config.is_magnetised() ? int{kick_sum_count}
                                             : (config.drive.empty() ? 0 : int{drive_sum_count}))),
        end(terms + field_terms_size(config)) {}

  static constexpr std::size_t modes = int{space_sum_count} + int{total_count};
  std::size_t walls;
  std::size_t kick;
  std::size_t terms;
  std::size_t end;
};

void write_sources(RowWriter& row, const Measurement::SourceTotals& totals) {
  row.add("source_mass", "mass that sources have given", totals[Measurement::source_mass]);
  row.add("sink_mass", "mass that sinks have taken", totals[Measurement::sink_mass]);
  row.add("source_energy", "kinetic and potential energy that sources have given",
          totals[Measurement::source_energy]);
  row.add("sink_energy", "kinetic and potential energy that sinks have taken",
          totals[Measurement::sink_energy]);
}

using Integrals = std::array<double, Measurement::entries>;

/// One species' integrals at the whole step, which lies within any kick of `interval`.
Integrals at_whole_step(const VlasovConfig& config, std::size_t index, const Measurement& now,
                        const Measurement& next, const Interval& interval) {
  const SpeciesConfig& species = config.species[index];
  Integrals whole = now.species[index];
  if (interval.kick_before == 0) return whole;
  for (int entry = 0;
       entry <= (species.collisions ? Measurement::f_squared : Measurement::kinetic_energy);
       ++entry) {
    // The next measurement may also follow a drift, in which the walls took their share.
    const double taken =
        taken_by_walls(config, next, index, entry) - taken_by_walls(config, now, index, entry);
    whole[entry] = std::lerp(whole[entry], next.species[index][entry] + taken,
                             interval.kick_before / interval.kick());
  }
  if (config.is_magnetised()) {
    for (int entry = Measurement::momentum; entry <= Measurement::kinetic_energy; ++entry)
      whole[entry] = now.species[index][entry] + next.gains[index][entry];
    return whole;
  }
  // Kinetic energy is quadratic in the kick, so the mean of its ends is a little too high.
  const double curvature = species.charge * species.charge * interval.kick_before *
                           interval.kick_after / (2 * species.mass);
  whole[Measurement::kinetic_energy] -= curvature * whole[Measurement::density_field_squared];
  return whole;
}

}  // namespace

Measurement::Measurement(const VlasovConfig& config)
    : species(config.species.size()),
      field(1 + 2 * config.output.modes.size()),
      sources(config.has_sources() ? species.size() : 0),
      walls(wall_measurement_size(config)),
      terms(field_terms_size(config)),
      gains(config.is_magnetised() ? species.size() : 0) {}

Measurement::Measurement(const VlasovConfig& config, std::span<const double> records,
                         const Interval& interval, const Measurement& earlier)
    : Measurement(config) {
  time = interval.time;
  const double space_cell = cell_volume(config.space_axes);
  field[0] = 0.5 * space_cell * records[field_squared];
  const RecordLayout layout(config);
  std::ranges::copy(records.subspan(layout.modes, field.size() - 1), field.begin() + 1);
  std::ranges::copy(records.subspan(layout.walls, walls.size()), walls.begin());
  std::ranges::copy(records.subspan(layout.terms, terms.size()), terms.begin());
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
    for (int sum = 0; !gains.empty() && sum <= energy_gain; ++sum)
      gains[index].at(momentum + sum) = config.species[index].mass * sums[layout.kick + sum];
  }
  add_sources(config, records, interval.sources, earlier);
  add_drive_work(config, records, interval, earlier);
}

void Measurement::add_sources(const VlasovConfig& config, std::span<const double> entry, int halves,
                              const Measurement& earlier) {
  sources = earlier.sources;
  for (std::size_t index = 0; halves > 0 && index < sources.size(); ++index) {
    if (!config.species[index].has_source()) continue;
    SourceTotals& totals = sources[index];
    double kinetic = 0;
    for (int half = 0; half < halves; ++half) {
      const std::span<const double> sums = entry.subspan(source_sums_at(config, index, half));
      totals[source_mass] += sums[mass_given];
      totals[sink_mass] += sums[mass_taken];
      totals[source_energy] += sums[kinetic_energy_given] + sums[potential_energy_given];
      totals[sink_energy] += sums[potential_energy_taken];
      kinetic += sums[kinetic_energy_given];
    }
    if (!config.species[index].sink) continue;
    // No kick lies between the two measurements, so what else is missing went into the sink.
    const auto held = [&](const Measurement& at) {
      return at.species[index][kinetic_energy] + taken_by_walls(config, at, index, kinetic_energy);
    };
    totals[sink_energy] += held(earlier) + kinetic - held(*this);
  }
}

void Measurement::add_drive_work(const VlasovConfig& config, std::span<const double> entry,
                                 const Interval& interval, const Measurement& earlier) {
  drive_work = drive_work_at_step = earlier.drive_work;
  if (config.has_voltage && time > earlier.time) drive_work += work_of_walls(config, earlier);
  if (config.drive.empty() || interval.kick() == 0) return;
  const RecordLayout layout(config);
  for (std::size_t index = 0; index < species.size(); ++index) {
    const SpeciesConfig& own = config.species[index];
    const std::span<const double> sums = entry.subspan(index * layout.end + layout.kick);
    if (config.is_magnetised()) {
      drive_work += own.mass * sums[whole_drive_work];
      drive_work_at_step += own.mass * sums[first_drive_work];
      continue;
    }
    const double cell = cell_volume(config.space_axes) * cell_volume(own.velocity_axes);
    const auto work_in = [&](double dt) {
      const double impulse = own.charge * dt;
      return cell * impulse * (sums[drive_velocity] + impulse / (2 * own.mass) * sums[drive_field]);
    };
    drive_work += work_in(interval.kick());
    drive_work_at_step += work_in(interval.kick_before);
  }
}

double Measurement::work_of_walls(const VlasovConfig& config, const Measurement& earlier) const {
  double work = 0;
  if (config.field.boltzmann) {
    // Each wall's potential times the charge that the circuit brings to it.
    for (const int side : {0, 1}) {
      const auto brought = [&](const Measurement& at) {
        return at.terms[surface_charge + side] - at.walls[wall_count + side];
      };
      work += (walls[side] + earlier.walls[side]) / 2 * (brought(*this) - brought(earlier));
    }
    return work;
  }
  // The walls make a uniform field, which holds energy and acts on the mean current.
  const auto field_of = [&](const Measurement& at) {
    return (at.walls[0] - at.walls[1]) / config.space_axes[0].length();
  };
  const double mean_field = (field_of(*this) + field_of(earlier)) / 2;
  work = mean_field * (field_of(*this) - field_of(earlier));
  for (const Axis& axis : config.space_axes) work *= axis.length();
  for (std::size_t index = 0; const SpeciesConfig& own : config.species) {
    const double lost = taken_by_walls(config, *this, index, momentum) -
                        taken_by_walls(config, earlier, index, momentum);
    work += mean_field * own.charge / own.mass * (time - earlier.time) *
            (species[index++][momentum] + lost / 2);
  }
  return work;
}

bool Measurement::is_finite() const {
  const auto all_finite = [](const auto& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  return all_finite(field) && all_finite(terms) && std::ranges::all_of(species, all_finite);
}

std::size_t record_size(const VlasovConfig& config) { return RecordLayout(config).end; }

std::size_t source_sums_at(const VlasovConfig& config, std::size_t species, int source) {
  return config.species.size() * record_size(config) + (2 * species + source) * source_sum_count;
}

std::size_t log_entry_size(const VlasovConfig& config) {
  return source_sums_at(config, config.species.size(), 0);
}

void write_row(RowWriter& row, const VlasovConfig& config, const Measurement& now,
               const Measurement& next, const Interval& interval, double field_lag) {
  constexpr std::array momenta{std::pair{"momentum_x", "momentum along x"},
                               std::pair{"momentum_y", "momentum along y"},
                               std::pair{"momentum_z", "momentum along z"}};
  std::vector<Integrals> species;
  Integrals total{};
  double l2_norm = 0;
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    species.push_back(at_whole_step(config, index, now, next, interval));
    std::ranges::transform(total, species.back(), total.begin(), std::plus());
    l2_norm += std::sqrt(species.back()[Measurement::f_squared]);
  }
  row.add("time", "time", now.time);
  row.add("mass", "mass of all species", total[Measurement::mass]);
  row.add("outflow", "mass that has left through open velocity edges", total[Measurement::outflow]);
  row.add("l2_norm", "L2 norms of f, summed over species", l2_norm);
  row.add("kinetic_energy", "kinetic energy of all species", total[Measurement::kinetic_energy]);
  const FieldEnergies energies(config, now);
  row.add("field_energy",
          config.is_electromagnetic ? "electric plus magnetic energy"
                                    : "energy of the electric field, at field_time",
          energies.of_field());
  row.add("total_energy", "kinetic plus field energy",
          total[Measurement::kinetic_energy] + energies.total());
  row.add("field_time", "time of field_energy and the modes: half a step back under strang-xvx",
          now.time - field_lag);
  for (std::size_t index = 0; const Integrals& own : species) {
    row.group = config.species[index++].name;
    row.add("mass", "mass", own[Measurement::mass]);
    for (int axis = 0; axis < config.velocity_dimensions; ++axis)
      row.add(momenta.at(axis).first, momenta.at(axis).second, own[Measurement::momentum + axis]);
    row.add("kinetic_energy", "kinetic energy", own[Measurement::kinetic_energy]);
    row.add("min_f", "least value of f", own[Measurement::min_f]);
  }
  row.group = {};
  std::array<std::vector<double>, 2> parts;
  for (std::size_t at = 1; at < now.field.size(); ++at)
    parts.at((at - 1) % 2).push_back(now.field[at]);
  const Coordinate modes = counting("mode", config.output.modes.size());
  row.add("mode_real", "real part of a Fourier amplitude of phi, at field_time", modes, parts[0]);
  row.add("mode_imag", "imaginary part of that amplitude", modes, parts[1]);
  write_field_terms(row, config, now);
  Measurement::SourceTotals of_all{};
  for (const auto& own : now.sources)
    std::ranges::transform(of_all, own, of_all.begin(), std::plus());
  if (config.has_sources()) write_sources(row, of_all);
  for (std::size_t index = 0; index < now.sources.size(); ++index) {
    row.group = config.species[index].name;
    write_sources(row, now.sources[index]);
    row.add("outflow", "mass that has left through open velocity edges",
            species[index][Measurement::outflow]);
  }
  row.group = {};
  if (config.walls) write_walls(row, config, now);
  if (!config.drive.empty() || config.has_voltage) {
    row.add("drive_work", "work of the drive, and of a voltage between the walls",
            interval.kick_before != 0 ? next.drive_work_at_step : now.drive_work);
  }
}

}  // namespace vlasta::inline models::vlasov_poisson
