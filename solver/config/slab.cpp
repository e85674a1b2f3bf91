#include "solver/config/slab.hpp"

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"
#include "solver/input_error.hpp"

namespace vlasta {
namespace {

const Names slab_axis_names{"x", "y", "z", "v", "mu"};

void read_grid(const Setting& grid, Config& config) {
  grid.allow(slab_axis_names);
  for (const std::string& name : space_axis_names) {
    const Setting table = grid.required(name);
    config.space_axes.push_back(read_axis(table, 1, {"periodic"}));
    table.required("points").small_integer(1, limits::slab_axis_points);
  }
  SpeciesConfig& ions = config.species.emplace_back();
  ions.name = "ions";
  ions.charge = ions.mass = 1;
  ions.velocity_axes = {read_axis(grid.required("v"), 2, {"open"}),
                        read_mu_axis(grid.required("mu"))};
  check_size(grid, config.space_axes, "space");
  check_size(grid, {config.space_axes[2], ions.velocity_axes[0], ions.velocity_axes[1]},
             "(z, v, mu)");
}

SlabConfig read_plasma(const Setting& table) {
  table.allow({"eta", "tau", "hyperviscosity", "nonlinear", "zonal_response"});
  const Setting hyperviscosity = table.optional("hyperviscosity", 0.0);
  const SlabConfig slab{.eta = table.required("eta").real(),
                        .tau = table.optional("tau", 1.0).positive_real(),
                        .hyperviscosity = hyperviscosity.real(),
                        .nonlinear = table.optional("nonlinear", true).boolean(),
                        .zonal_response = table.optional("zonal_response", true).boolean()};
  if (slab.hyperviscosity < 0) hyperviscosity.expected("zero or a positive number");
  return slab;
}

/// One that is the same at all velocities becomes the density, which starts much faster.
void read_perturbation(const Setting& table, Config& config) {
  table.allow({"perturbation"});
  SpeciesConfig& ions = config.species.front();
  const Expression perturbation =
      table.required("perturbation").expression(phase_axes(config, ions));
  try {
    perturbation.check(config.space_axes);
    ions.density = perturbation;
  } catch (const InputError&) {
    ions.distribution = perturbation;
  }
}

OutputOffer read_slab_case(const Setting& root, Config& config) {
  read_grid(root.required("grid"), config);
  config.slab = std::make_shared<SlabConfig>(read_plasma(root.required("plasma")));
  read_perturbation(root.required("initial"), config);
  const Setting scheme = root.optional("scheme");
  scheme.allow({"precision"});
  scheme.optional("precision", "float64").choice({"float64"});
  return {config.space_axes,
          {{0, 1, 1}, {0, 1, -1}, {0, 1, 0}, {1, 0, 0}, {0, 2, 1}, {1, 1, 1}},
          {{"x", "y"}, {"z", "v"}}};
}

}  // namespace

ModelReader slab_reader() {
  return {ModelName::slab,
          "gyrokinetic-slab",
          {"plasma", "initial"},
          slab_axis_names,
          read_slab_case,
          {"velocity_resolution", "velocity_edge", "mu_resolution", "energy_balance", "time_step"}};
}

}  // namespace vlasta
