#include "solver/models/vlasov_poisson/read_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/config/limits.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// Whether `max` is a node.
bool is_closed(const Axis& axis) { return axis.boundary == Boundary::wall; }

void check_cells(const Setting& source, const Axis& axis) {
  std::vector<double> cells;
  for (int node = 1; node < axis.points + (is_closed(axis) ? 0 : 1); ++node) {
    const double next = node < axis.points ? axis.nodes[node] : axis.max;
    cells.push_back(next - axis.nodes[node - 1]);
    if (cells.back() > limits::least_cell * axis.length()) continue;
    source.refuse(fmt::format(
        "the nodes must rise, by over {} of the length each, but node {} at {} is followed by {}",
        limits::least_cell, node - 1, axis.nodes[node - 1], next));
  }
  if (axis.boundary == Boundary::periodic) cells.push_back(cells.front());
  for (std::size_t node = 1; node < cells.size(); ++node) {
    const double ratio = std::max(cells[node] / cells[node - 1], cells[node - 1] / cells[node]);
    if (ratio <= limits::cell_ratio) continue;
    source.refuse(fmt::format(
        "the cells on the two sides of node {} differ {:.3g} times, and the limit is {}; change "
        "the spacing more gradually",
        node % axis.points, ratio, limits::cell_ratio));
  }
}

/// Takes the function's values at 0 and 1 to `min` and `max`.
void map_nodes(const Setting& mapping, Axis& axis) {
  const Axis unit{"s", axis.points + (is_closed(axis) ? 0 : 1), 0, 1, Boundary::wall};
  std::vector<double> values(unit.points);
  mapping.expression({&unit, 1}).sample({&unit, 1}, 0, values);
  if (values.front() == values.back())
    mapping.refuse("it has the same value at s = 0 and s = 1; use a function that rises with s");
  for (int node = 0; node < axis.points; ++node) {
    const double share = (values[node] - values.front()) / (values.back() - values.front());
    axis.nodes.push_back(share == 1 ? axis.max : axis.min + share * axis.length());
  }
}

/// An expression if one of the two is, so that it follows the constants as they do.
Value::Data next_node(const Setting& previous, const Setting& last) {
  if (!previous.text() && !last.text()) return 2 * last.real() - previous.real();
  const auto spelled = [](const Setting& node) {
    return node.text().value_or(fmt::format("{}", node.real()));
  };
  return fmt::format("2*({}) - ({})", spelled(last), spelled(previous));
}

/// The list implies the other keys, but for the period.
Axis read_listed_axis(const Setting& table, const Names& boundaries) {
  const Setting list = table.required("nodes");
  const std::vector<Setting> items = list.items(limits::listed_nodes);
  std::vector<double> nodes;
  nodes.reserve(items.size());
  for (const Setting& node : items) nodes.push_back(node.real());
  if (nodes.size() < 2 || nodes.back() <= nodes.front())
    list.expected("a list of rising positions");
  const std::string boundary =
      boundaries[table.optional("boundary", boundaries[0]).choice(boundaries)];
  const auto imply = [&](const char* key, const Setting& node) {
    const double value = node.real();
    const Setting setting = table.optional(key, value);
    if (std::abs(setting.real() - value) > 1e-12 * (nodes.back() - nodes.front()))
      setting.expected(fmt::format("{}, as in the list of nodes", value));
    setting.resolve_to(node.text() ? Value::Data{*node.text()} : value);
  };
  const Setting points = table.optional("points", std::ssize(nodes));
  if (points.integer(1, limits::axis_points) != std::ssize(nodes))
    points.expected(fmt::format("{}, the length of the list of nodes", nodes.size()));
  imply("min", items.front());
  if (boundary == "wall") imply("max", items.back());
  if (boundary == "open") table.optional("max", next_node(items[items.size() - 2], items.back()));
  Axis axis = read_extent(table, 2, boundaries);
  axis.nodes = std::move(nodes);
  check_cells(list, axis);
  return axis;
}

}  // namespace

Axis read_shaped_axis(const Setting& table, int fewest_points, const Names& boundaries) {
  table.allow({"points", "min", "max", "boundary", "mapping", "nodes"});
  table.keep_one_of("mapping", "nodes");
  if (table.has("nodes")) return read_listed_axis(table, boundaries);
  Axis axis = read_extent(table, fewest_points, boundaries);
  if ((table.has("mapping") || is_closed(axis)) && axis.points > limits::irregular_points) {
    table.required("points").expected(
        fmt::format("at most {} on an axis with walls or a mapping", limits::irregular_points));
  }
  if (!table.has("mapping")) return axis;
  map_nodes(table.required("mapping"), axis);
  check_cells(table.required("mapping"), axis);
  return axis;
}

std::optional<LineShape> line_shape_of(const Axis& axis, const std::optional<WallsConfig>& walls) {
  if (axis.is_uniform() && !is_closed(axis)) return {};
  LineShape shape{axis.points};
  shape.ends.fill(axis.boundary == Boundary::open ? LineEnd::open : LineEnd::periodic);
  for (int side = 0; is_closed(axis) && walls && side < 2; ++side)
    shape.ends[side] = walls->sides[side].reflects ? LineEnd::mirror : LineEnd::absorbing;
  for (const double node : axis.nodes) shape.nodes.push_back((node - axis.min) / axis.spacing());
  return shape;
}

void weigh_axis(const Setting& table, const VlasovConfig& config, Axis& axis) {
  const std::optional<LineShape> shape = line_shape_of(axis, config.walls);
  if (!shape) return;
  const Interpolation scheme = config.scheme.interpolation;
  const std::string_view name = interpolation_names[static_cast<int>(scheme)];
  if (!axis.is_uniform() && bands_of(scheme) == 0) {
    table.required(table.has("nodes") ? "nodes" : "mapping")
        .refuse(fmt::format(R"(scheme.interpolation = "{}" needs evenly spaced nodes; )"
                            R"(use "spline3" or "spline5")",
                            name));
  }
  if (axis.points < fewest_irregular_points(scheme)) {
    table.required("points").expected(fmt::format("{} or more, for {} with walls or uneven nodes",
                                                  fewest_irregular_points(scheme), name));
  }
  axis.weights = quadrature_weights(scheme, *shape);
  for (double& weight : axis.weights) weight *= axis.spacing();
}

std::optional<int> opposite_index_sum(const Axis& axis) {
  for (const int sum : {axis.points - 1, axis.points}) {
    bool is_symmetric = true;
    for (int node = sum - axis.points + 1; node < axis.points; ++node) {
      is_symmetric =
          is_symmetric && std::abs(axis.node(node) + axis.node(sum - node)) < 1e-12 * axis.length();
    }
    if (is_symmetric) return sum;
  }
  return {};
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

}  // namespace

std::vector<Axis> read_space_axes(const Setting& grid) {
  grid.allow(phase_axis_names);
  const std::size_t dimensions = grid.has("z") ? 3 : grid.has("y") ? 2 : 1;
  std::vector<Axis> axes;
  for (std::size_t d = 0; d < dimensions; ++d) {
    axes.push_back(read_space_axis(grid.required(space_axis_names[d]), d == 0));
  }
  // Checked here too, since every species may have its own.
  for (const std::string& name : velocity_axis_names) {
    if (grid.has(name)) read_velocity_axis(grid.required(name));
  }
  check_size(grid, axes, "space");
  return axes;
}

int count_velocity_axes(const Setting& grid, const Setting& species, std::size_t space_axes) {
  std::vector<Setting> tables = species.entries(limits::species);
  tables.push_back(grid);
  std::size_t count = velocity_axis_names.size();
  const auto has_last = [&](const Setting& table) {
    return table.has(velocity_axis_names[count - 1]);
  };
  while (count > space_axes && std::ranges::none_of(tables, has_last)) --count;
  return static_cast<int>(count);
}

std::vector<Axis> read_velocity_axes(const Setting& grid, const Setting& species,
                                     const VlasovConfig& config) {
  std::vector<Axis> axes;
  for (int d = 0; d < config.velocity_dimensions; ++d) {
    const std::string& name = velocity_axis_names[d];
    const Setting table = (species.has(name) ? species : grid).required(name);
    weigh_axis(table, config, axes.emplace_back(read_velocity_axis(table)));
  }
  check_size(species, axes, "velocity");
  return axes;
}

}  // namespace vlasta::inline models::vlasov_poisson
