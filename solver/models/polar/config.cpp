#include <fmt/format.h>
#include <algorithm>
#include <numbers>

#include "solver/config/limits.hpp"
#include "solver/models/polar/config.hpp"
#include "solver/models/registry.hpp"

namespace vlasta::inline models::polar {
namespace {

Axis read_radius(const Setting& table, bool is_of_map) {
  table.allow({"points", "min", "max", "boundary"});
  if (is_of_map) {
    table.optional("max", std::int64_t{1});
    if (table.optional("min", std::int64_t{0}).real() != 0)
      table.required("min").expected(
          "0, since [geometry], field.alpha, field.beta and initial.steady need a full disc");
  }
  table.required("points").integer(5, limits::plane_axis_points);
  Axis axis = read_axis(table, 5, {"wall"});
  axis.boundary = Boundary::wall;
  if (axis.min < 0) table.required("min").expected("a radius: 0 for a full disc, or more");
  return axis;
}

Axis read_angle(const Setting& table) {
  table.allow({"points"});
  table.write_on_one_line();
  return {"theta", table.required("points").small_integer(4, limits::plane_axis_points), 0,
          2 * std::numbers::pi};
}

Axis read_moment(const Setting& table, PolarConfig& config) {
  table.allow({"points", "max", "value"});
  table.keep_one_of("points", "value");
  table.keep_one_of("max", "value");
  config.mu_is_maxwellian = !table.has("value");
  if (config.mu_is_maxwellian) return read_mu_axis(table);
  table.write_on_one_line();
  const double mu = table.required("value").real();
  if (mu < 0) table.required("value").expected("0 or more");
  return {"mu", 1, 0, mu, Boundary::open, {mu}, {1}};
}

void read_profiles(const Setting& table, const Axis& radius, PolarConfig& config) {
  table.allow({"density", "ion_temperature", "electron_temperature"});
  Axis with_midpoints = radius;
  with_midpoints.points = 2 * radius.points - 1;
  config.density = read_profile(table.required("density"), with_midpoints);
  config.ion_temperature = read_profile(table.required("ion_temperature"), radius);
  config.electron_temperature = read_profile(table.required("electron_temperature"), radius);
}

void check_differences(const Setting& root, const PolarConfig& config) {
  if (config.space_axes[0].min == 0) {
    root.required("scheme")
        .required("advection")
        .refuse(
            "finite differences need an inner wall; give grid.r a min above 0, or use "
            "\"semi-lagrangian\"");
  }
}

void read_polar_scheme(const Setting& root, PolarConfig& config) {
  const Setting table = root.optional("scheme");
  const bool is_kinetic = config.is_kinetic();
  table.allow({"advection", "interpolation", "precision"});
  config.advection = static_cast<PolarScheme>(
      table.optional("advection", "semi-lagrangian")
          .choice(is_kinetic && !config.torus ? Names{"semi-lagrangian", "finite-difference"}
                                              : Names{"semi-lagrangian"}));
  // hermite5, the last, has no form for the cells at a wall.
  const Setting interpolation =
      table.optional("interpolation", config.torus ? "spline5" : "spline3");
  config.interpolation = static_cast<Interpolation>(
      interpolation.choice(Names(interpolation_names.begin(), interpolation_names.end() - 1)));
  if (config.torus && taps_of(config.interpolation) > 6)
    interpolation.expected("spline5, spline3, lagrange5 or lagrange3 in a torus");
  table.optional("precision", "float64").choice({"float64"});
  if (config.advection == PolarScheme::finite_difference) return check_differences(root, config);
  const int taps = taps_of(config.interpolation);
  if (std::min(config.space_axes[0].points, config.space_axes[1].points) < taps)
    interpolation.refuse(fmt::format("this needs at least {} points along r and theta", taps));
}

/// Theta and z, refined so that waves too short for the grid show, and then a few nodes of each
/// other axis.
std::vector<Axis> axes_to_sample(const PolarConfig& config) {
  const bool is_kinetic = config.space_axes.size() > 2;
  Axis theta = config.space_axes[1];
  Axis z = is_kinetic ? config.space_axes[2] : Axis{"", 1, 0, 1};
  theta.points = std::min(3 * theta.points, 1024);
  if (is_kinetic) z.points = std::min(3 * z.points, 64);
  const Axis& radius = config.space_axes[0];
  std::vector<int> rings;
  for (int ring = 0; ring < radius.points; ring += divide_up(radius.points, is_kinetic ? 16 : 512))
    rings.push_back(ring);
  std::vector axes{theta, z, with_nodes(radius, rings)};
  // No perturbation of a usual parity vanishes at both speeds.
  for (const Axis& axis : config.species_grids[0].velocity_axes) {
    axes.push_back(with_nodes(axis, axis.name == "v"
                                        ? std::vector{axis.nearest_node(0), axis.nearest_node(1.5)}
                                        : std::vector{0}));
  }
  return axes;
}

/// The lowest modes, and then those of the initial state that are not among them.
std::vector<std::vector<int>> usual_modes(const PolarConfig& config, bool is_kinetic) {
  constexpr int lowest = 16;
  constexpr std::size_t most = 24;
  std::vector<std::vector<int>> modes;
  const auto add = [&](int in_theta, int in_z) {
    const std::vector mode = is_kinetic ? std::vector{in_theta, in_z} : std::vector{in_theta};
    if (modes.size() < most && std::ranges::count(modes, mode) == 0) modes.push_back(mode);
  };
  for (int wave = 1; wave <= lowest; ++wave) add(wave, 1);
  for (const SeededWave& wave : config.seeded) add(wave.along_first, wave.along_second);
  return modes;
}

OutputOffer read_polar_case(const Setting& root, PolarConfig& config) {
  const bool is_kinetic = config.is_kinetic();
  const bool has_mu = config.has_mu();
  const bool has_map = !is_kinetic && is_mapped(root);
  const Setting grid = root.required("grid");
  Names axes{"r", "theta", "z", "v", "mu"};
  axes.resize(is_kinetic ? (has_mu ? 5 : 4) : 2);
  grid.allow(axes);
  config.space_axes = {read_radius(grid.required("r"), has_map),
                       read_angle(grid.required("theta"))};
  if (config.space_axes[0].min == 0 && config.space_axes[1].points % 2 != 0)
    grid.required("theta").required("points").expected(
        "an even number on a full disc, so that each ray has its opposite");
  SpeciesGrid& species = config.species_grids.emplace_back();
  species.name = "ions";
  if (is_kinetic) {
    config.space_axes.push_back(read_axis(grid.required("z"), 1, {"periodic"}));
    species.velocity_axes = {read_axis(grid.required("v"), 2, {"open"})};
    read_profiles(root.required("profiles"), config.space_axes[0], config);
    if (root.has("torus")) {
      config.torus = read_torus(root, config);
      config.mu_is_maxwellian = true;
      species.velocity_axes.push_back(read_torus_moment(grid.optional("mu"), config));
    } else if (has_mu) {
      species.velocity_axes.push_back(read_moment(grid.required("mu"), config));
    }
  }
  check_size(grid, config.space_axes, "space");

  const Setting initial = root.required("initial");
  initial.allow(is_kinetic ? Names{"perturbation"} : Names{"density", "steady"});
  const Setting field = root.optional("field");
  field.allow(is_kinetic ? Names{"inner_wall", "zonal_response"}
                         : Names{"inner_wall", "alpha", "beta"});
  std::map<std::string, std::string> place;
  if (has_map) {
    config.mapped = read_mapped(root, config);
    place = {{"x", config.mapped->x.text}, {"y", config.mapped->y.text}};
  }
  if (initial.has("steady")) initial.optional("density", "0");
  config.initial = initial.required(is_kinetic ? "perturbation" : "density")
                       .expression(phase_axes(config, species), place);
  config.seeded = seeded_waves(config.initial, axes_to_sample(config));
  config.modes_are_listed = root.has("output") && root.required("output").has("modes") &&
                            root.required("output").required("modes").is_list();

  config.inner_wall_floats =
      field.optional("inner_wall", "grounded").choice({"grounded", "floating"}) == 1;
  config.zonal_response = is_kinetic && field.optional("zonal_response", true).boolean();
  read_polar_scheme(root, config);

  OutputOffer offer{{config.space_axes.begin() + 1, config.space_axes.end()},
                    usual_modes(config, is_kinetic),
                    {{"r", "theta"}}};
  if (is_kinetic) offer.slices.push_back({"r", "v"});
  return offer;
}

}  // namespace

std::vector<double> read_profile(const Setting& setting, const Axis& radius) {
  std::vector<double> values(radius.points);
  setting.expression({&radius, 1}).sample({&radius, 1}, 0, values);
  const auto least = std::ranges::min_element(values);
  if (*least <= 0) {
    setting.refuse(fmt::format("a profile must be positive, but this is {:g} at r = {:g}", *least,
                               radius.node(static_cast<int>(least - values.begin()))));
  }
  return values;
}

OutputOffer PolarConfig::read(const Setting& root) { return read_polar_case(root, *this); }

void add_models(std::vector<ModelEntry>& entries) {
  const auto add = [&](const char* name, const Names& tables, const Names& axes) {
    entries.push_back({name,
                       [] { return std::make_unique<PolarConfig>(); },
                       tables,
                       axes,
                       {"time_step", "space_resolution", "velocity_resolution", "velocity_edge",
                        "mu_resolution", "negative_start", "negative_density",
                        "negative_temperature", "outflow", "energy_balance"}});
  };
  add("guiding-centre", {"initial", "field", "geometry"}, {"r", "theta"});
  add("drift-kinetic", {"profiles", "initial", "field"}, {"r", "theta", "z", "v"});
  add("gyrokinetic", {"profiles", "initial", "field", "torus"}, {"r", "theta", "z", "v", "mu"});
}

}  // namespace vlasta::inline models::polar
