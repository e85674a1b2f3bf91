#include "solver/models/vlasov_poisson/wall_rows.hpp"

#include <array>

#include "codelets/general/wall_sums.hpp"

namespace vlasta {
namespace {

/// Where a wall's sums hold one of a species' integrals, and what they lack of it.
struct WallTerm {
  WallTerm(const Config& config, std::size_t species, int side, int entry)
      : factor(config.species[species].mass),
        at(2L * wall_count + (species * wall_count + side) * wall_sum_count) {
    if (!config.walls) return;
    const Inflow& inflow = config.walls->inflows[species];
    const int axis = entry - Measurement::momentum;
    if (entry == Measurement::mass) {
      inflow_rate = factor * inflow.particles[side];
    } else if (entry == Measurement::kinetic_energy) {
      at += wall_speed_squared;
      factor /= 2;
      inflow_rate = inflow.energy[side];
    } else if (axis >= 0 && axis < max_group_axes) {
      at += wall_momentum + axis;
      inflow_rate = inflow.momentum[side][axis];
    } else {
      factor = 0;
    }
  }

  double absorbed(const Measurement& measured) const { return factor * measured.walls[at]; }
  double entered(const Measurement& measured) const { return measured.time * inflow_rate; }
  double taken(const Measurement& measured) const { return absorbed(measured) - entered(measured); }

  double factor;
  std::size_t at;
  double inflow_rate = 0;
};

}  // namespace

std::size_t wall_measurement_size(const Config& config) {
  return config.walls ? 2L * wall_count + config.species.size() * both_walls_sums : 0;
}

std::span<double> collected_in(Measurement& measured) {
  return std::span(measured.walls).subspan(wall_count);
}

double entered_by_walls(const Config& config, const Measurement& measured, std::size_t species,
                        int entry) {
  return WallTerm(config, species, 0, entry).entered(measured) +
         WallTerm(config, species, 1, entry).entered(measured);
}

double taken_by_walls(const Config& config, const Measurement& measured, std::size_t species,
                      int entry) {
  if (!config.walls) return 0;
  return WallTerm(config, species, 0, entry).taken(measured) +
         WallTerm(config, species, 1, entry).taken(measured);
}

void add_inflow_to_sums(const Config& config, Measurement& measured) {
  for (std::size_t species = 0; config.walls && species < config.species.size(); ++species) {
    for (int entry = 0; entry <= Measurement::kinetic_energy; ++entry) {
      for (const int side : {0, 1}) {
        const WallTerm term(config, species, side, entry);
        if (term.factor != 0) measured.walls[term.at] += term.entered(measured) / term.factor;
      }
    }
  }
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

void add_wall_values(const Config& config, const Measurement& measured, Row& row) {
  if (!config.walls) return;
  constexpr std::size_t counts = 4;
  row.insert(row.end(), measured.walls.begin(), measured.walls.begin() + 2L * wall_count);
  const std::size_t totals = row.size();
  row.resize(totals + counts * wall_count);
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    const auto values_at = [&](int side) {
      const WallTerm mass(config, index, side, Measurement::mass);
      const WallTerm energy(config, index, side, Measurement::kinetic_energy);
      return std::array{mass.absorbed(measured),
                        energy.absorbed(measured),
                        mass.entered(measured),
                        energy.entered(measured),
                        measured.walls[mass.at],
                        WallTerm(config, index, side, Measurement::momentum).taken(measured)};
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
