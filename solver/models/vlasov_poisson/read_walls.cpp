#include <fmt/format.h>

#include <cmath>

#include "runtime/range.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/read_axes.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

constexpr std::array side_names{"left", "right"};

WallConfig read_wall(const Setting& table, Splitting splitting) {
  table.allow({"particles", "potential", "inflow"});
  const Setting particles = table.optional("particles", "absorbing");
  WallConfig wall{particles.choice({"absorbing", "reflecting"}) == 1, {}};
  const Setting potential = table.optional("potential", 0.0);
  if (potential.text() != "floating") wall.potential = read_timed(potential, {});
  if (wall.reflects && table.has("inflow")) {
    table.required("inflow").refuse(
        R"(a reflecting wall sends back what hits it; remove this, or set particles = "absorbing")");
  }
  if (!wall.reflects && (splitting == Splitting::order4 || splitting == Splitting::order6)) {
    particles.refuse(fmt::format(
        R"(scheme.splitting = "order{}" steps backwards in time, which an absorbing wall cannot; )"
        R"(use "strang", or reflecting walls)",
        splitting == Splitting::order4 ? 4 : 6));
  }
  return wall;
}

void check_reflection(const Setting& particles, const VlasovConfig& config,
                      const SpeciesConfig& species) {
  const Axis& vx = species.velocity_axes[0];
  if (!opposite_index_sum(vx)) {
    particles.refuse(fmt::format(
        "a reflecting wall turns vx into -vx, but the vx nodes of {} are not symmetric about 0; "
        "give that axis min = -max, and a symmetric mapping if any",
        format_key(species.name)));
  }
  const double distance = vx.node(vx.points - 1) * config.time.dt;
  if (distance <= config.space_axes[0].length() / 2) return;
  particles.refuse(fmt::format(
      "the fastest of {} move by {:.4g} in a step, and beside a reflecting wall the limit is half "
      "the length of x; lower time.dt",
      format_key(species.name), distance));
}

void add_inflow(const Setting& setting, const VlasovConfig& config, const SpeciesConfig& species,
                int side, Inflow& inflow) {
  const std::vector<Axis>& axes = species.velocity_axes;
  std::size_t points = 1;
  for (const Axis& axis : axes) points *= axis.points;
  if (points > limits::inflow_points)
    setting.refuse(fmt::format("an inflow takes up to {} velocities", limits::inflow_points));
  double area = 1;
  for (const Axis& axis : std::span(config.space_axes).subspan(1)) area *= axis.length();
  // Beside a mirror, a vx that has no opposite stays where it is.
  const int first = config.walls && config.walls->any_reflects()
                        ? opposite_index_sum(axes[0]).value_or(0) - axes[0].points + 1
                        : 0;
  Range entering{first, axes[0].points};
  while (side == 0 && !entering.empty() && axes[0].node(entering.begin) <= 0) ++entering.begin;
  while (side == 1 && !entering.empty() && axes[0].node(entering.end - 1) >= 0) --entering.end;

  const Expression expression = setting.expression(axes);
  Expression& masked = inflow.expressions.emplace_back(expression);
  masked.text = fmt::format("vx {} 0 ? ({}) : 0", side == 0 ? '>' : '<', expression.text);
  inflow.values.resize(points);
  for (std::size_t row = 0; row < points; row += axes[0].points) {
    expression.sample(axes, static_cast<std::int64_t>(row) + entering.begin,
                      std::span(inflow.values).subspan(row + entering.begin, entering.size()));
    for (std::size_t point = row + entering.begin; point < row + entering.end; ++point) {
      double flux =
          area * std::abs(axes[0].node(static_cast<int>(point - row))) * inflow.values[point];
      std::array<double, 3> velocity{};
      for (std::size_t rest = point, index = 0; const Axis& axis : axes) {
        const auto node = static_cast<int>(rest % axis.points);
        rest /= axis.points;
        flux *= axis.weight(node);
        velocity.at(index++) = axis.node(node);
      }
      inflow.particles[side] += flux;
      for (std::size_t index = 0; index < axes.size(); ++index) {
        inflow.momentum[side][index] += species.mass * velocity.at(index) * flux;
        inflow.energy[side] += 0.5 * species.mass * velocity.at(index) * velocity.at(index) * flux;
      }
    }
  }
}

}  // namespace

WallsConfig read_walls(const Setting& table, const VlasovConfig& config) {
  table.allow({"background_charge", side_names[0], side_names[1]});
  WallsConfig walls;
  walls.background = table.optional("background_charge", 0.0).expression(config.space_axes);
  for (const int side : {0, 1})
    walls.sides[side] = read_wall(table.optional(side_names[side]), config.scheme.splitting);
  return walls;
}

std::vector<Expression> wall_potentials(const VlasovConfig& config) {
  std::vector<Expression> potentials;
  for (int side = 0; config.walls && side < 2; ++side) {
    if (const auto& potential = config.walls->sides[side].potential)
      potentials.push_back(*potential);
  }
  return potentials;
}

void fit_walls_to_species(const Setting& root, VlasovConfig& config) {
  if (!config.walls) return;
  Names names;
  for (const SpeciesConfig& species : config.species) {
    names.push_back(species.name);
    if (species.name == "wall" || species.name == "x_weight" || species.name.starts_with("wall_") ||
        species.name.starts_with("inflow_")) {
      root.required("species")
          .required(species.name)
          .refuse("with walls, the output files keep such names for datasets; rename this species");
    }
  }
  std::vector<Inflow> inflows(names.size());
  for (const int side : {0, 1}) {
    const Setting table = root.required("walls").required(side_names[side]);
    if (table.has("inflow")) table.required("inflow").allow(names);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const SpeciesConfig& species = config.species[index];
      if (config.walls->sides[side].reflects)
        check_reflection(table.required("particles"), config, species);
      if (table.has("inflow") && table.required("inflow").has(species.name))
        add_inflow(table.required("inflow").required(species.name), config, species, side,
                   inflows[index]);
    }
  }
  config.walls->inflows = std::move(inflows);
}

}  // namespace vlasta::inline models::vlasov_poisson
