#include <fmt/format.h>
#include <cmath>

#include "solver/config/limits.hpp"
#include "solver/config/mu_axis.hpp"
#include "solver/models/polar/torus_equilibrium.hpp"

namespace vlasta::inline models::polar {

namespace {

std::vector<double> read_safety_factor(const Setting& setting, const Axis& radius) {
  const std::vector<double> values = sampled(setting.expression({&radius, 1}), {&radius, 1});
  for (int node = 0; node < radius.points; ++node) {
    // One that only touches 0 may do so between two nodes.
    if (std::copysign(1.0, values[0]) * values[node] > 1e-3) continue;
    setting.refuse(fmt::format("q must not vanish or change sign, but it is {:g} at r = {:g}",
                               values[node], radius.node(node)));
  }
  return values;
}

void check_torus_grid(const Setting& grid, const PolarConfig& config) {
  if (config.space_axes[0].min == 0)
    grid.required("r").required("min").expected(
        "a radius above 0, since a torus needs an inner wall");
  grid.required("theta").required("points").integer(6, limits::plane_axis_points);
  for (const char* axis : {"z", "v"})
    grid.required(axis).required("points").integer(1, limits::torus_line_points);
  if (points_of(config.space_axes) > limits::torus_space_points)
    grid.refuse(
        fmt::format("a torus may have {} points of space. Use fewer", limits::torus_space_points));
}

void check_jacobian(const Setting& table, const TorusConfig& torus, const PolarConfig& config) {
  const Axis& radius = config.space_axes[0];
  const Axis& v = config.species_grids[0].velocity_axes[0];
  const TorusSurfaces surfaces(torus, radius);
  for (int ring = 0; ring < radius.points; ++ring) {
    // It is linear in v and in cos θ.
    for (const double cosine : {-1, 1}) {
      const TorusPoint<double> at(surfaces.at(radius.node(ring)), 1 / torus.major_radius, cosine,
                                  0);
      if (at.weight(v.min) > 0 && at.weight(v.max) > 0) continue;
      table.refuse(
          fmt::format("the Jacobian of phase space is not positive at r = {:g}, beyond v = {:.3g}, "
                      "so there are no guiding centres. "
                      "Lengths are in gyroradii: raise major_radius or the safety factor, smooth "
                      "the latter, or narrow grid.v",
                      at.r, -1 / at.tilt));
    }
  }
}

}  // namespace

TorusConfig read_torus(const Setting& root, const PolarConfig& config) {
  const Setting table = root.required("torus");
  table.allow({"major_radius", "safety_factor", "equilibrium", "buffer", "heating"});
  check_torus_grid(root.required("grid"), config);
  const Axis& radius = config.space_axes[0];
  TorusConfig torus;
  torus.major_radius = table.required("major_radius").real_within(0, 1e100);
  if (torus.major_radius <= radius.max)
    table.required("major_radius")
        .expected(fmt::format("more than the outer wall's radius, {:g}", radius.max));
  torus.refinement = 4 * divide_up(4096, radius.points - 1);
  Axis fine = radius;
  fine.points = torus.refinement * (radius.points - 1) + 1;
  torus.safety_factor = read_safety_factor(table.required("safety_factor"), fine);
  torus.density = read_profile(root.required("profiles").required("density"), fine);
  torus.temperature = read_profile(root.required("profiles").required("ion_temperature"), fine);
  torus.is_canonical = table.optional("equilibrium", "local").choice({"local", "canonical"}) == 1;
  const Setting buffer = table.optional("buffer", "0");
  torus.buffer = sampled(buffer.expression({&radius, 1}), {&radius, 1});
  if (const auto least = std::ranges::min_element(torus.buffer); *least < 0) {
    buffer.refuse(fmt::format("a damping rate must not be negative, but this is {:g} at r = {:g}",
                              *least, radius.node(static_cast<int>(least - torus.buffer.begin()))));
  }
  torus.heating = sampled(table.optional("heating", "0").expression({&radius, 1}), {&radius, 1});
  check_jacobian(table, torus, config);
  return torus;
}

Axis read_torus_moment(const Setting& table, const PolarConfig& config) {
  if (table.has("value"))
    table.required("value").refuse("a torus needs all mu, as a Maxwellian. Give points instead");
  // The energy beyond it is at most 0.2% of the ions'.
  double widest = 0;
  for (int ring = 0; ring < config.space_axes[0].points; ++ring)
    widest =
        std::max(widest, 8 * config.ion_temperature[ring] *
                             (1 + config.space_axes[0].node(ring) / config.torus->major_radius));
  table.optional("points", std::int64_t{24});
  table.optional("max", std::stod(fmt::format("{:.2g}", widest)));
  return read_mu_axis(table);
}

}  // namespace vlasta::inline models::polar
