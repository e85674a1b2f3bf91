#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "solver/config/general_axes.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta {

Axis read_axis(const Setting& table, int fewest_points, const Names& boundaries) {
  table.allow({"points", "min", "max", "boundary"});
  return read_extent(table, fewest_points, boundaries);
}

Axis read_extent(const Setting& table, int fewest_points, const Names& boundaries) {
  table.write_on_one_line();
  const std::string& boundary =
      boundaries[table.optional("boundary", boundaries[0]).choice(boundaries)];
  const bool has_walls = boundary == "wall";
  Axis axis{.name = table.name(),
            .points = table.required("points").small_integer(
                has_walls ? std::max(fewest_points, 2) : fewest_points, limits::axis_points),
            .min = table.required("min").real(),
            .max = table.required("max").real(),
            .boundary = has_walls ? Boundary::wall
                                  : (boundary == "open" ? Boundary::open : Boundary::periodic)};
  if (axis.max <= axis.min)
    table.required("max").expected(fmt::format("more than min = {}", axis.min));
  const bool nodes_differ = axis.node(1) > axis.min && axis.max - axis.spacing() < axis.max;
  if (!std::isnormal(axis.spacing()) || !nodes_differ) {
    table.refuse("float64 cannot hold nodes with this spacing; rescale min and max");
  }
  return axis;
}

void check_size(const Setting& table, const std::vector<Axis>& axes, std::string_view kind) {
  double points = 1;
  for (const Axis& axis : axes) points *= axis.points;
  if (points <= limits::group_points) return;
  table.refuse(fmt::format(
      "not enough memory can be indexed: it needs {:.0f} {} points, and the limit is {}. Use fewer",
      points, kind, limits::group_points));
}

namespace {

Axis read_velocity_axis(const Setting& table) {
  return read_shaped_axis(table, 2, {"open", "periodic"});
}

Axis read_space_axis(const Setting& table, bool is_x) {
  Axis axis = read_shaped_axis(table, 1, {"periodic", "wall"});
  if (is_x || (axis.is_uniform() && axis.boundary == Boundary::periodic)) return axis;
  const char* key = axis.is_uniform() ? "boundary" : (table.has("nodes") ? "nodes" : "mapping");
  table.required(key).refuse(
      "the field solve takes walls and uneven nodes along x alone; make this direction x");
}

void refuse_unpaired_velocities(const Setting& table, std::size_t dimensions) {
  for (std::size_t d = dimensions; d < velocity_axis_names.size(); ++d) {
    if (!table.has(velocity_axis_names[d])) continue;
    table.required(velocity_axis_names[d])
        .refuse(fmt::format("there is no grid.{} to go with it; add that, or remove this axis",
                            space_axis_names[d]));
  }
}

}  // namespace

std::vector<Axis> read_space_axes(const Setting& grid) {
  grid.allow(phase_axis_names());
  const std::size_t dimensions = grid.has("z") ? 3 : grid.has("y") ? 2 : 1;
  std::vector<Axis> axes;
  for (std::size_t d = 0; d < dimensions; ++d) {
    axes.push_back(read_space_axis(grid.required(space_axis_names[d]), d == 0));
    // Checked here too, since every species may have its own.
    if (grid.has(velocity_axis_names[d])) read_velocity_axis(grid.required(velocity_axis_names[d]));
  }
  refuse_unpaired_velocities(grid, dimensions);
  check_size(grid, axes, "space");
  return axes;
}

std::vector<Axis> read_velocity_axes(const Setting& grid, const Setting& species,
                                     const Config& config) {
  const std::size_t dimensions = config.space_axes.size();
  refuse_unpaired_velocities(species, dimensions);
  std::vector<Axis> axes;
  for (std::size_t d = 0; d < dimensions; ++d) {
    const std::string& name = velocity_axis_names[d];
    const Setting table = (species.has(name) ? species : grid).required(name);
    weigh_axis(table, config, axes.emplace_back(read_velocity_axis(table)));
  }
  check_size(species, axes, "velocity");
  return axes;
}

}  // namespace vlasta
