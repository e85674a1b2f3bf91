#include "solver/models/vlasov_poisson/wall_rows.hpp"

#include <array>

#include "codelets/general/wall_sums.hpp"

namespace vlasta {
namespace {

/// Less what has come in through that wall.
double net_loss(const Config& config, const Measurement& measured, std::size_t species, int side,
                int entry) {
  const double mass = config.species[species].mass;
  const double* sums =
      &measured.walls[2L * wall_count + (species * wall_count + side) * wall_sum_count];
  if (entry == Measurement::mass) return mass * sums[wall_particles];
  if (entry == Measurement::kinetic_energy) return 0.5 * mass * sums[wall_speed_squared];
  const int axis = entry - Measurement::momentum;
  return axis >= 0 && axis < max_group_axes ? mass * sums[wall_momentum + axis] : 0;
}

}  // namespace

std::size_t wall_measurement_size(const Config& config) {
  return config.walls ? 2L * wall_count + config.species.size() * both_walls_sums : 0;
}

std::span<double> collected_in(Measurement& measured) {
  return std::span(measured.walls).subspan(wall_count);
}

double taken_by_walls(const Config& config, const Measurement& measured, std::size_t species,
                      int entry) {
  if (!config.walls) return 0;
  return net_loss(config, measured, species, 0, entry) +
         net_loss(config, measured, species, 1, entry);
}

void add_wall_quantities(const Config& config, std::vector<Quantity>& quantities) {
  if (!config.walls) return;
  const Coordinate wall{"wall", {config.space_axes[0].min, config.space_axes[0].max}};
  const auto add = [&](const std::string& path, const char* description) {
    quantities.push_back({path, description, {wall}});
  };
  add("wall_potential", "potential of the wall at this x, at field_time");
  add("wall_charge", "charge that the wall has collected, less what it has emitted");
  const auto add_counts = [&](const std::string& group) {
    add(group + "wall_mass", "mass that the wall has absorbed");
    add(group + "wall_energy", "kinetic energy that the wall has absorbed");
    add(group + "inflow_mass", "mass that has entered through the wall");
    add(group + "inflow_energy", "kinetic energy that has entered through the wall");
  };
  add_counts("");
  for (const SpeciesConfig& species : config.species) {
    add_counts(species.name + "/");
    add(species.name + "/wall_particles", "particles that the wall has absorbed");
    add(species.name + "/wall_momentum_x", "momentum along x that the wall has gained");
  }
}

void add_wall_values(const Config& config, const Measurement& measured, double time, Row& row) {
  if (!config.walls) return;
  constexpr std::size_t counts = 4;
  row.insert(row.end(), measured.walls.begin(), measured.walls.begin() + 2L * wall_count);
  const std::size_t totals = row.size();
  row.resize(totals + counts * wall_count);
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    const Inflow& inflow = config.walls->inflows[index];
    const double mass = config.species[index].mass;
    const auto values_at = [&](int side) {
      const auto net = [&](int entry) { return net_loss(config, measured, index, side, entry); };
      const double mass_in = time * mass * inflow.particles[side];
      const double energy_in = time * inflow.energy[side];
      const double mass_out = net(Measurement::mass) + mass_in;
      return std::array{mass_out,        net(Measurement::kinetic_energy) + energy_in,
                        mass_in,         energy_in,
                        mass_out / mass, net(Measurement::momentum)};
    };
    const std::array values{values_at(0), values_at(1)};
    for (std::size_t kind = 0; kind < values[0].size(); ++kind) {
      for (const int side : {0, 1}) {
        row.push_back(values[side][kind]);
        if (kind < counts) row[totals + kind * wall_count + side] += values[side][kind];
      }
    }
  }
}

}  // namespace vlasta
