#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {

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

}  // namespace vlasta::inline config
