#include "solver/models/slab/config.hpp"

#include "solver/config/timed.hpp"
#include "solver/models/registry.hpp"

namespace vlasta::inline models::slab {
namespace {

constexpr int most_axis_points = 4096;
const Names slab_axis_names{"x", "y", "z", "v", "mu"};

void read_grid(const Setting& grid, SlabConfig& config) {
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
}

Plasma read_plasma(const Setting& table) {
  table.allow({"eta", "tau", "hyperviscosity", "nonlinear", "zonal_response"});
  const Setting hyperviscosity = table.optional("hyperviscosity", 0.0);
  const Plasma slab{.eta = table.required("eta").real(),
                    .tau = table.optional("tau", 1.0).positive_real(),
                    .hyperviscosity = hyperviscosity.real(),
                    .nonlinear = table.optional("nonlinear", true).boolean(),
                    .zonal_response = table.optional("zonal_response", true).boolean()};
  if (slab.hyperviscosity < 0) hyperviscosity.expected("zero or a positive number");
  return slab;
}

}  // namespace

OutputOffer SlabConfig::read(const Setting& root) {
  read_grid(root.required("grid"), *this);
  plasma = read_plasma(root.required("plasma"));
  root.required("initial").allow({"perturbation"});
  perturbation = root.required("initial")
                     .required("perturbation")
                     .expression(phase_axes(*this, species_grids[0]));
  is_same_at_all_velocities = !depends_on_position(perturbation, species_grids[0].velocity_axes);
  const Setting scheme = root.optional("scheme");
  scheme.allow({"precision"});
  scheme.optional("precision", "float64").choice({"float64"});
  return {space_axes,
          {{0, 1, 1}, {0, 1, -1}, {0, 1, 0}, {1, 0, 0}, {0, 2, 1}, {1, 1, 1}},
          {{"x", "y"}, {"z", "v"}}};
}

void add_models(std::vector<ModelEntry>& entries) {
  entries.push_back({.name = "gyrokinetic-slab",
                     .make_case = [] { return std::make_unique<SlabConfig>(); },
                     .tables = {"plasma", "initial"},
                     .variables = slab_axis_names,
                     .checks = {"velocity_resolution", "velocity_edge", "mu_resolution",
                                "energy_balance", "time_step"},
                     .has_batches = true,
                     .former_defaults = {{"plasma", "zonal_response", false}}});
}

}  // namespace vlasta::inline models::slab
