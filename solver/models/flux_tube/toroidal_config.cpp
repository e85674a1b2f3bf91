#include <fmt/format.h>
#include <numbers>

#include "solver/config/limits.hpp"
#include "solver/models/flux_tube/gx_deck.hpp"
#include "solver/models/flux_tube/slab.hpp"
#include "solver/models/flux_tube/toroidal.hpp"
#include "solver/models/flux_tube/velocity_basis.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

const Names tube_axis_names{"x", "y", "theta", "v", "mu"};
constexpr int most_waves = 4095;
constexpr double least_wavenumber = 1e-4;
constexpr double most_wavenumber = 1e4;

Species read_one_species(const Setting& table) {
  table.allow({"charge", "mass", "density", "temperature", "density_gradient",
               "temperature_gradient", "collisions"});
  const Species species{
      .charge = table.required("charge").real_within(-200, 200),
      .mass = table.required("mass").real_within(1e-8, 1e8),
      .density = table.optional("density", 1.0).real_within(1e-12, 1e4),
      .temperature = table.optional("temperature", 1.0).real_within(1e-6, 1e6),
      .density_gradient = table.required("density_gradient").real_within(-1e6, 1e6),
      .temperature_gradient = table.required("temperature_gradient").real_within(-1e6, 1e6),
      .collisions = table.optional("collisions", 0.0).real_within(0, 1e6)};
  if (std::abs(species.charge) < 1e-3) table.required("charge").expected("a charge that is not 0");
  return species;
}

/// The names of the results, beside which each species has a group.
const Names tube_result_names{"x",
                              "y",
                              "theta",
                              "v",
                              "mu",
                              "kx",
                              "ky",
                              "part_of_kx",
                              "time",
                              "step",
                              "phi",
                              "apar",
                              "waves",
                              "species",
                              "sum",
                              "progress",
                              "observed",
                              "entropy",
                              "drive",
                              "dissipation",
                              "hyperviscosity",
                              "substeps",
                              "frequency",
                              "verdict",
                              "running_sums",
                              "log_amplitude",
                              "growth_rate",
                              "magnetic_energy",
                              "direction"};
/// So are those that begin with these.
constexpr std::array tube_result_families{"mode",          "mean_",      "heat_flux", "free_energy",
                                          "field_energy",  "phi_",       "zonal_",    "integrated_",
                                          "flux_integral", "begun_step", "observed_", "progress_"};

}  // namespace

void ToroidalCase::read_plasma(const Setting& table, const Setting& species) {
  table.allow({"adiabatic", "tau", "beta", "nonlinear"});
  double charge = 0;
  for (const Setting& entry : species.entries(limits::species)) {
    const bool is_in_a_family = std::ranges::any_of(
        tube_result_families, [&](const char* it) { return entry.name().starts_with(it); });
    check_species_name(entry, is_in_a_family ? Names{entry.name()} : tube_result_names);
    const Species& own = plasma.species.emplace_back(read_one_species(entry));
    species_grids.push_back({entry.name(), {}});
    charge += own.charge * own.density;
  }
  if (plasma.species.empty()) species.refuse("there is none; add a table such as [species.ions]");

  const auto has_sign = [&](double sign) {
    return std::ranges::any_of(plasma.species,
                               [&](const Species& it) { return sign * it.charge > 0; });
  };
  const Names kinds{"electrons", "ions", "none"};
  const std::optional<Setting> asked = table.unless_auto("adiabatic");
  const std::string kind = asked ? kinds[asked->choice(kinds)]
                                 : (!has_sign(-1) ? "electrons" : (has_sign(1) ? "none" : "ions"));
  const std::optional<Setting> tau = table.unless_auto("tau");
  const Setting beta = table.optional("beta", 0.0);
  plasma.beta = beta.real_within(0, 10);
  plasma.zonal_response = kind == "electrons";
  if (kind == "none") {
    if (tau) tau->refuse("no species is adiabatic; remove this key, or set plasma.adiabatic");
    return;
  }
  if ((kind == "electrons" ? charge : -charge) <= 0) {
    species.refuse(
        fmt::format("they are not neutral: their charge densities add up to {:.3g}, which "
                    "adiabatic {} cannot cancel. Check the charges, and plasma.adiabatic",
                    charge, kind));
  }
  plasma.tau = tau ? tau->real_within(1e-6, 1e6) : std::abs(charge);
  if (kind == "electrons" && plasma.beta > 0)
    beta.refuse("adiabatic electrons carry no current. Set it to 0, or add kinetic electrons");
}

void ToroidalCase::read_line(const Setting& theta, const Geometry& geometry) {
  theta.allow({"points", "turns", "boundary"});
  theta.write_on_one_line();
  const int points = theta.optional("points", 24).small_integer(8, 1024);
  const int turns = theta.optional("turns", plasma.nonlinear ? 1 : 3).small_integer(1, 255);
  if (turns % 2 == 0)
    theta.required("turns").expected("an odd number, so that the line ends on the inboard side");
  is_periodic = theta.optional("boundary", "linked").choice({"linked", "periodic"}) == 1 ||
                std::abs(geometry.shear) < 1e-5;
  const Axis axis{"theta", points * turns, -std::numbers::pi * turns, std::numbers::pi * turns};
  for (int z = 0; z < axis.points; ++z) {
    const LinePoint& point = line.emplace_back(geometry.at(axis.node(z)));
    if (!(std::min({point.field, point.along, point.normal, point.binormal}) > 0))
      theta.refuse(
          "between the lines of the geometry's table, its metric does not stay positive. Give it "
          "more lines");
  }
  space_axes = {{}, {}, axis};
}

void ToroidalCase::read_ky(const Setting& setting) {
  ky = {0};
  double step = 1;
  if (setting.is_list()) {
    first_shown_row = 1;
    for (bool is_first = true; const Setting& item : setting.items(most_waves)) {
      if (std::exchange(is_first, false) && item.real() == 0) {
        first_shown_row = 0;
        continue;
      }
      if (item.real_within(least_wavenumber, most_wavenumber) <= ky.back())
        item.expected("more than the ky before it");
      ky.push_back(item.real());
    }
    if (std::ssize(ky) == first_shown_row) setting.expected("at least one wavenumber");
    has_box = ky.size() == 1;
  } else {
    setting.allow({"points", "step"});
    setting.write_on_one_line();
    const int points = setting.required("points").small_integer(1, most_waves);
    step = setting.required("step").real_within(least_wavenumber, most_wavenumber);
    for (int row = 1; row < points; ++row) ky.push_back(row * step);
  }
  space_axes[1] = {"y", 2 * static_cast<int>(ky.size()) - 1, 0, 2 * std::numbers::pi / step};
}

void ToroidalCase::read_kx(const Setting& table, double turning) {
  table.allow({"points", "links", "step", "centre"});
  table.write_on_one_line();
  const int points = table.optional("points", 1).small_integer(1, most_waves);
  if (points % 2 == 0)
    table.required("points").expected("an odd number: kx = 0, and as many to each side");
  const double ky_step = 2 * std::numbers::pi / space_axes[1].length();
  double step = ky_step;
  if (points == 1) {
    table.allow({"points", "centre"});
    central_kx = table.optional("centre", 0.0).real_within(-most_wavenumber, most_wavenumber);
    has_box = has_box && central_kx == 0;
  } else if (!has_box) {
    table.required("points").refuse(
        "several kx cannot link to a list of ky. Give grid.ky as { points, step }, or take one kx "
        "on several turns");
  } else if (is_periodic || ky.size() == 1) {
    table.allow({"points", "step"});
    if (ky.size() == 1 || table.has("step"))
      step = table.required("step").real_within(least_wavenumber, most_wavenumber);
  } else {
    table.allow({"points", "links", "step"});
    table.keep_one_of("links", "step");
    const double shift = std::abs(turning) * ky_step;
    double links = std::max(std::round(std::abs(turning)), 1.0);
    if (table.has("step")) {
      const double exact =
          shift / table.required("step").real_within(least_wavenumber, most_wavenumber);
      links = std::clamp<double>(std::round(exact), 1, most_waves);
      if (std::abs(exact / links - 1) > 1e-3) {
        table.required("step").refuse(fmt::format(
            "this box cannot link: along the line, the shear shifts the lowest ky by {:.4g} steps "
            "of kx, which must be a whole number. Set it to {:.6g}, or give links = {} instead",
            exact, shift / links, links));
      }
    } else if (const auto asked = table.unless_auto("links")) {
      links = asked->small_integer(1, most_waves);
    }
    step = shift / links;
    twist = static_cast<int>(std::copysign(links, turning));
  }
  space_axes[0] = {"x", points, 0, 2 * std::numbers::pi / step};
  plane = WavePlane::of_grid(points, space_axes[1].points, space_axes[0].length(),
                             space_axes[1].length());
}

void ToroidalCase::read_velocities(const Setting& grid) {
  const auto points = [&](const char* name, int usual, int least, int most) {
    const Setting table = grid.optional(name);
    table.allow({"points"});
    table.write_on_one_line();
    return table.optional("points", usual).small_integer(least, most);
  };
  const Axis v = hermite_axis(points("v", plasma.nonlinear ? 8 : 24, 4, 256));
  const Axis mu =
      laguerre_axis(points("mu", plasma.nonlinear ? 8 : 24, 2, limits::mu_points), weakest_field());
  for (SpeciesGrid& species : species_grids) species.velocity_axes = {v, mu};
  check_size(grid, space_axes, "space");
  check_size(grid,
             {space_axes[2], v, mu, index_axis("species", static_cast<int>(species_grids.size()))},
             "(theta, v, mu, species)");
}

void ToroidalCase::read_dissipation(const Setting& table, const Geometry& geometry) {
  table.allow({"hyperviscosity", "hyperviscosity_power", "parallel", "velocity", "velocity_power"});
  const auto hyperviscosity = table.unless_auto("hyperviscosity");
  const double usual = plasma.nonlinear ? 0.14 / geometry.major_radius : 0;
  dissipation.hyperviscosity = hyperviscosity ? hyperviscosity->real_within(0, 1e12) : usual;
  // A fixed rate would let the energy of strong turbulence pile up in the shortest waves.
  // The two rules meet in the Cyclone case.
  if (!hyperviscosity && plasma.nonlinear) dissipation.shearing = 0.017;
  dissipation.power = table.optional("hyperviscosity_power", 2).small_integer(1, 16);
  dissipation.k_squared =
      std::max(std::pow(kx_of(plane.row_waves() - 1), 2) + ky.back() * ky.back(),
               least_wavenumber * least_wavenumber);
  dissipation.parallel = table.optional("parallel", 1.0).real_within(0, 100);
  dissipation.velocity = table.optional("velocity", 1.0).real_within(0, 100);
  const auto power = table.unless_auto("velocity_power");
  dissipation.velocity_power =
      power ? power->small_integer(1, 64) : std::min(20, v_axis().points / 2);
}

void ToroidalCase::read_initial(const Setting& table) {
  table.allow({"perturbation", "amplitude", "seed"});
  table.keep_one_of("amplitude", "perturbation");
  table.keep_one_of("seed", "perturbation");
  if (!table.has("perturbation")) {
    if (ky.size() == 1)
      table.refuse("noise leaves ky = 0 empty. Add a perturbation, such as \"cos(0.02*x)\"");
    noise = {table.optional("amplitude", 1e-3).real_within(1e-15, 1e3),
             table.optional("seed", 1).integer(0, std::numeric_limits<std::int64_t>::max())};
    return;
  }
  if (!has_box)
    table.required("perturbation")
        .refuse(
            "these waves fill no box in x and y. Remove it, or give grid.ky as { points, step } "
            "and no centre to grid.kx");
  read_perturbation(table.required("perturbation"));
}

void ToroidalCase::read_reporting(const Setting& table) {
  Names keys{"conventions", "average_from"};
  if (!plasma.nonlinear) keys = {"conventions", "tolerance", "stop_when_converged"};
  table.allow(keys);
  reporting.follows_gx = table.optional("conventions", "vlasta").choice({"vlasta", "gx"}) == 1;
  if (!plasma.nonlinear) {
    reporting.tolerance = table.optional("tolerance", 0.005).real_within(1e-8, 0.5);
    reporting.stops_when_converged = table.optional("stop_when_converged", false).boolean();
  } else if (const auto from = table.unless_auto("average_from")) {
    reporting.average_from = from->real_within(0, 1e12);
  }
}

void ToroidalCase::fit_output(const Setting& root) const {
  const Setting files = root.optional("output");
  // The last step's file has the structure of the modes.
  if (!plasma.nonlinear) files.optional("moments_every", limits::steps);
  if (has_box) return;
  for (const char* key : {"snapshot_every", "slices_every"}) {
    if (files.optional(key, 0).integer(0, limits::steps) > 0) files.required(key).refuse(lacks_box);
  }
  if (root.has("pca")) root.required("pca").refuse(lacks_box);
}

OutputOffer ToroidalCase::read(const Setting& root) {
  const Setting grid = root.required("grid");
  grid.allow({"kx", "ky", "theta", "v", "mu"});
  const Geometry geometry = read_geometry(root.required("geometry"), file);
  const Setting of_plasma = root.optional("plasma");
  read_plasma(of_plasma, root.required("species"));

  const Setting of_ky = grid.required("ky");
  const Setting of_kx = grid.optional("kx");
  const bool can_be_nonlinear = !of_ky.is_list() && of_kx.has("points") &&
                                of_kx.required("points").integer(1, most_waves) > 1;
  const Setting nonlinear = of_plasma.optional("nonlinear", can_be_nonlinear);
  plasma.nonlinear = nonlinear.boolean();
  read_line(grid.optional("theta"), geometry);
  read_ky(of_ky);
  read_kx(of_kx, geometry.shear * space_axes[2].length());
  if (plasma.nonlinear && !has_bracket())
    nonlinear.refuse(
        "waves act on each other only in a box with several kx and ky. Add some, or set it to "
        "false");
  read_velocities(grid);
  read_dissipation(root.optional("dissipation"), geometry);
  read_initial(root.optional("initial"));
  read_reporting(root.optional("diagnostics"));
  const Setting scheme = root.optional("scheme");
  scheme.allow({"precision", "step_factor"});
  precision = read_precision(scheme);
  step_factor = scheme.optional("step_factor", 1.0).real_within(1e-3, 1);
  fit_output(root);
  return {space_axes, {}, {{"x", "y"}, {"theta", "v"}}};
}

void add_models(std::vector<ModelEntry>& entries) {
  entries.push_back(slab_entry());
  entries.push_back(
      {.name = "flux-tube",
       .make_case = [] { return std::make_unique<ToroidalCase>(); },
       .tables = {"geometry", "species", "plasma", "dissipation", "initial", "diagnostics"},
       .variables = tube_axis_names,
       .checks = {"neutrality", "links", "mu_resolution", "energy_balance", "time_step"},
       .has_batches = true,
       .deck_extension = ".in",
       .parse_deck = parse_gx_deck});
}

}  // namespace vlasta::inline models::flux_tube
