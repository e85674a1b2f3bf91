#include <fmt/format.h>
#include <cmath>
#include <complex>
#include <numbers>

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"
#include "solver/models/polar/geometry.hpp"

namespace vlasta::inline models::polar {

namespace {

Expression read_coordinate(const Setting& setting, const std::vector<Axis>& axes) {
  const Expression coordinate = setting.expression(axes);
  if (coordinate.constants.contains(setting.name()))
    setting.refuse(
        fmt::format("a constant has the name {} too; rename the constant", setting.name()));
  const std::vector<double> values = sampled(coordinate, axes);
  const auto [least, most] = std::ranges::minmax(values);
  const double tolerance = 1e-9 * (most - least) + 1e-14 * std::abs(most);
  for (int row = 0; row < axes[1].points; ++row) {
    const double value = values[1L * row * axes[0].points];
    if (std::abs(value - values[0]) <= tolerance) continue;
    setting.refuse(
        fmt::format("the pole must be one point, but at r = 0 this is {:g} for theta = 0, and {:g} "
                    "for theta = {:g}",
                    values[0], value, axes[1].node(row)));
  }
  const std::vector<double> round =
      sampled(coordinate, std::vector{axes[0], Axis{"theta", 1, axes[1].max, 2 * axes[1].max}});
  for (int ring = 0; ring < axes[0].points; ++ring) {
    if (std::abs(round[ring] - values[ring]) <= tolerance) continue;
    setting.refuse(fmt::format(
        "the map must close after one turn of theta, but at r = {:g} this goes from {:g} to {:g}",
        axes[0].node(ring), values[ring], round[ring]));
  }
  return coordinate;
}

void check_unfolded(const Setting& table, const DiscMap& map) {
  struct Extreme {
    double stretch;
    double r = 0;
    double theta = 0;
  } least{HUGE_VAL}, most{-HUGE_VAL};
  const PolarGrid& grid = map.grid();
  const std::array fractions{0.0, 0.25, 0.5, 0.75};
  for (int quarter = 0; quarter <= 4 * (grid.radii - 1); ++quarter) {
    for (int point = 0; const MapSlopes& at : map.slopes_round(quarter / 4.0, fractions)) {
      const Extreme here{at.stretch(), grid.radius(quarter / 4.0), point++ * grid.angle_step() / 4};
      if (here.stretch < least.stretch) least = here;
      if (here.stretch > most.stretch) most = here;
    }
  }
  // A map may turn either way round.
  if (most.stretch < -least.stretch) std::swap(least, most);
  if (!std::isnormal(most.stretch))
    table.refuse("the map has no area that float64 can hold. Let x and y span a disc");
  if (least.stretch / most.stretch > 1e-4) return;
  table.refuse(fmt::format(
      "the map is {}: its Jacobian over r is {:.3g} at r = {:.3g}, theta = {:.3g}, but {:.3g} at r "
      "= {:.3g}, theta = {:.3g}. It must "
      "keep its sign and stay clear of 0, also at the pole. Shape the disc less strongly",
      least.stretch / most.stretch < 0 ? "folded" : "pinched", least.stretch, least.r, least.theta,
      most.stretch, most.r, most.theta));
}

void check_one_turn(const Setting& table, const DiscMap& map) {
  const std::vector<MapSlopes> rays = map.slopes_round(0, gauss_places);
  double angle = 0;
  for (const MapSlopes* last = &rays.back(); const MapSlopes& ray : rays) {
    angle += std::arg(std::complex(ray.x_r, ray.y_r) * std::complex(last->x_r, -last->y_r));
    last = &ray;
  }
  if (const double turns = std::abs(angle) / (2 * std::numbers::pi); std::abs(turns - 1) > 0.5)
    table.refuse(fmt::format(
        "the map is folded: it goes {:.0f} times round its pole in one turn of theta", turns));
}

std::vector<double> sample_medium(const Expression& expression, const std::vector<Axis>& axes,
                                  bool may_vanish) {
  const std::vector<double> values = sampled(expression, axes);
  const auto least = std::ranges::min_element(values);
  if (may_vanish ? *least >= 0 : *least > 0) return values;
  throw InputError(fmt::format("{}: it must {}, but is {:g} at {}", expression.origin,
                               may_vanish ? "not be negative" : "be positive", *least,
                               position_of(least - values.begin(), axes)));
}

MappedConfig::Steady read_steady(const Setting& table) {
  table.allow({"density", "phi_max"});
  table.write_on_one_line();
  const Axis potential{"phi", 1, 0, 1};
  return {table.required("density").expression({&potential, 1}),
          table.optional("phi_max", std::int64_t{1}).positive_real()};
}

}  // namespace

bool is_mapped(const Setting& root) {
  const auto has = [&](const char* table, const char* key) {
    return root.has(table) && root.required(table).has(key);
  };
  return root.has("geometry") || has("field", "alpha") || has("field", "beta") ||
         has("initial", "steady");
}

MappedConfig read_mapped(const Setting& root, const PolarConfig& config) {
  const std::vector<Axis>& axes = config.space_axes;
  if (points_of(axes) > limits::mapped_points)
    root.required("grid").refuse(
        fmt::format("a mapped disc may have {} points. Use fewer", limits::mapped_points));
  const Setting table = root.optional("geometry");
  table.allow({"x", "y"});
  const Expression x = read_coordinate(table.optional("x", "r*cos(theta)"), axes);
  const Expression y = read_coordinate(table.optional("y", "r*sin(theta)"), axes);
  const Setting field = root.optional("field");
  const std::map<std::string, std::string> place{{"x", x.text}, {"y", y.text}};
  const auto medium = [alpha = field.optional("alpha", "1").expression(axes, place),
                       beta = field.optional("beta", "0").expression(axes, place)](
                          double r, const std::vector<double>& angles) {
    const std::vector<Axis> ring{
        {"theta", static_cast<int>(angles.size()), 0, 1, Boundary::periodic, angles},
        {"r", 1, r, r + 1}};
    return MappedProblem::Medium{sample_medium(alpha, ring, false),
                                 sample_medium(beta, ring, true)};
  };
  MappedConfig mapped{
      x,
      y,
      {DiscMap(PolarGeometry(config).grid, sampled(x, axes), sampled(y, axes)), medium},
      {},
      {}};
  check_unfolded(table, mapped.problem.map);
  check_one_turn(table, mapped.problem.map);
  mapped.bounds = bound_spectrum(mapped.problem);
  if (!(mapped.bounds.high < limits::mapped_condition * mapped.bounds.low)) {
    table.refuse(fmt::format(
        "the map, field.alpha and field.beta change too much with theta: the field equation is "
        "over {:g} times stiffer than "
        "their mean over theta, which is the limit. Choose a map whose rings follow them better",
        limits::mapped_condition));
  }
  if (root.required("initial").has("steady"))
    mapped.steady = read_steady(root.required("initial").required("steady"));
  return mapped;
}

}  // namespace vlasta::inline models::polar
