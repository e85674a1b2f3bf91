#include "solver/models/flux_tube/slab.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

constexpr int most_axis_points = 4096;
const Names slab_axis_names{"x", "y", "z", "v", "mu"};

void read_slab_grid(const Setting& grid, TubeCase& config) {
  grid.allow(slab_axis_names);
  for (const char* name : {"x", "y", "z"}) {
    const Setting table = grid.required(name);
    config.space_axes.push_back(read_axis(table, 1, {"periodic"}));
    table.required("points").small_integer(1, most_axis_points);
  }
  SpeciesGrid& ions = config.species_grids.emplace_back();
  ions.name = "ions";
  ions.velocity_axes = {read_axis(grid.required("v"), 2, {"open"}),
                        read_mu_axis(grid.required("mu"))};
  check_size(grid, config.space_axes, "space");
  check_size(grid, {config.space_axes[2], ions.velocity_axes[0], ions.velocity_axes[1]},
             "(z, v, mu)");
  const std::vector<Axis>& space = config.space_axes;
  config.plane =
      WavePlane::of_grid(space[0].points, space[1].points, space[0].length(), space[1].length());
  for (int row = 0; row < config.plane.rows(); ++row)
    config.ky.push_back(row * config.plane.lowest_ky);
  config.line = {LinePoint{}};
}

void read_slab_plasma(const Setting& table, TubeCase& config) {
  table.allow({"eta", "tau", "hyperviscosity", "nonlinear", "zonal_response"});
  const Setting hyperviscosity = table.optional("hyperviscosity", 0.0);
  config.plasma.species = {{.temperature_gradient = table.required("eta").real()}};
  config.plasma.tau = table.optional("tau", 1.0).positive_real();
  config.dissipation.hyperviscosity = hyperviscosity.real();
  config.plasma.nonlinear = table.optional("nonlinear", true).boolean();
  config.plasma.zonal_response = table.optional("zonal_response", true).boolean();
  if (config.dissipation.hyperviscosity < 0) hyperviscosity.expected("zero or a positive number");
}

}  // namespace

OutputOffer SlabCase::read(const Setting& root) {
  read_slab_grid(root.required("grid"), *this);
  read_slab_plasma(root.required("plasma"), *this);
  root.required("initial").allow({"perturbation"});
  read_perturbation(root.required("initial").required("perturbation"));
  const Setting scheme = root.optional("scheme");
  scheme.allow({"precision"});
  precision = read_precision(scheme);
  return {space_axes,
          {{0, 1, 1}, {0, 1, -1}, {0, 1, 0}, {1, 0, 0}, {0, 2, 1}, {1, 1, 1}},
          {{"x", "y"}, {"z", "v"}}};
}

std::vector<CaseNote> SlabCase::check() const {
  std::vector<CaseNote> notes = TubeCase::check();
  if (space_axes[2].points > 2)
    notes.push_back(recurrence_note(species_grids[0].name, {&space_axes[2], 1},
                                    species_grids[0].velocity_axes));
  return notes;
}

ModelEntry slab_entry() {
  return {.name = "gyrokinetic-slab",
          .make_case = [] { return std::make_unique<SlabCase>(); },
          .tables = {"plasma", "initial"},
          .variables = slab_axis_names,
          .checks = {"velocity_resolution", "velocity_edge", "mu_resolution", "energy_balance",
                     "time_step"},
          .has_batches = true,
          .former_defaults = {{"plasma", "zonal_response", false}}};
}

}  // namespace vlasta::inline models::flux_tube
