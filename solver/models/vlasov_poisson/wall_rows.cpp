#include "solver/models/vlasov_poisson/wall_rows.hpp"

#include <array>

#include "codelets/irregular/wall_sums.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// Where a wall's sums hold one of a species' integrals, and what they lack of it.
struct WallTerm {
  WallTerm(const VlasovConfig& config, std::size_t species, int side, int entry)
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

  double counted(const Measurement& measured) const { return measured.walls[at]; }
  double absorbed(const Measurement& measured) const { return factor * counted(measured); }
  double entered(const Measurement& measured) const { return measured.time * inflow_rate; }
  double taken(const Measurement& measured) const { return absorbed(measured) - entered(measured); }

  double factor;
  std::size_t at;
  double inflow_rate = 0;
};

}  // namespace

std::size_t wall_measurement_size(const VlasovConfig& config) {
  return config.walls ? 2L * wall_count + config.species.size() * both_walls_sums : 0;
}

std::span<double> collected_in(Measurement& measured) {
  return std::span(measured.walls).subspan(wall_count);
}

double entered_by_walls(const VlasovConfig& config, const Measurement& measured,
                        std::size_t species, int entry) {
  return WallTerm(config, species, 0, entry).entered(measured) +
         WallTerm(config, species, 1, entry).entered(measured);
}

double taken_by_walls(const VlasovConfig& config, const Measurement& measured, std::size_t species,
                      int entry) {
  if (!config.walls) return 0;
  return WallTerm(config, species, 0, entry).taken(measured) +
         WallTerm(config, species, 1, entry).taken(measured);
}

void add_inflow_to_sums(const VlasovConfig& config, Measurement& measured) {
  for (std::size_t species = 0; config.walls && species < config.species.size(); ++species) {
    for (int entry = 0; entry <= Measurement::kinetic_energy; ++entry) {
      for (const int side : {0, 1}) {
        const WallTerm term(config, species, side, entry);
        if (term.factor != 0) measured.walls[term.at] += term.entered(measured) / term.factor;
      }
    }
  }
}

void write_walls(RowWriter& row, const VlasovConfig& config, const Measurement& measured) {
  const Coordinate wall{"wall", {config.space_axes[0].min, config.space_axes[0].max}};
  const std::span<const double> sums = measured.walls;
  row.add("wall_potential", "potential of the wall at this x, at field_time", wall,
          sums.first(wall_count));
  row.add("wall_charge", "charge that the wall has collected, less what it has emitted", wall,
          sums.subspan(wall_count, wall_count));
  const auto add = [&](Range species, const char* name, const char* description, int entry,
                       auto count) {
    std::array<double, wall_count> values{};
    for (int index = species.begin; index < species.end; ++index) {
      for (const int side : {0, 1})
        values.at(side) += (WallTerm(config, index, side, entry).*count)(measured);
    }
    row.add(name, description, wall, values);
  };
  const auto add_counts = [&](Range species) {
    add(species, "wall_mass", "mass that the wall has absorbed", Measurement::mass,
        &WallTerm::absorbed);
    add(species, "wall_energy", "kinetic energy that the wall has absorbed",
        Measurement::kinetic_energy, &WallTerm::absorbed);
    add(species, "inflow_mass", "mass that has entered through the wall", Measurement::mass,
        &WallTerm::entered);
    add(species, "inflow_energy", "kinetic energy that has entered through the wall",
        Measurement::kinetic_energy, &WallTerm::entered);
  };
  add_counts({0, static_cast<int>(config.species.size())});
  for (int index = 0; index < std::ssize(config.species); ++index) {
    const Range own{index, index + 1};
    row.group = config.species[index].name;
    add_counts(own);
    add(own, "wall_particles", "particles that the wall has absorbed", Measurement::mass,
        &WallTerm::counted);
    add(own, "wall_momentum_x", "momentum along x that the wall has gained", Measurement::momentum,
        &WallTerm::taken);
  }
  row.group = {};
}

}  // namespace vlasta::inline models::vlasov_poisson
