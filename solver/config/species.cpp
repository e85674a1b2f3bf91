#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta {
namespace {

/// A species is a group in the HDF5 files, beside these datasets and the axes.
const Names output_names{
    "time",           "step",         "mass",         "outflow",   "l2_norm",
    "kinetic_energy", "field_energy", "total_energy", "phi",       "mode",
    "mode_real",      "mode_imag",    "mode_numbers", "direction", "electric_field",
    "field_sums",     "field_sum",    "sum"};

void check_name(const Setting& species) {
  const std::string& name = species.name();
  const auto is_barred = [](unsigned char c) { return c == '/' || std::iscntrl(c) != 0; };
  if (name.empty() || name == "." || name == ".." || name.size() > limits::name_bytes ||
      std::ranges::any_of(name, is_barred)) {
    species.refuse(fmt::format(
        "this cannot name an HDF5 group; use 1 to {} bytes, with no / or control character, "
        "and not . or ..",
        limits::name_bytes));
  }
  if (std::ranges::count(output_names, name) + std::ranges::count(phase_axis_names(), name) > 0) {
    species.refuse(
        "the output files have a dataset of this name; give each species a table of its own, such "
        "as [species.electrons]");
  }
}

std::vector<Axis> joined(std::vector<Axis> axes, const std::vector<Axis>& more) {
  axes.insert(axes.end(), more.begin(), more.end());
  return axes;
}

SpeciesConfig read_one(const Setting& table, const Setting& grid,
                       const std::vector<Axis>& space_axes) {
  check_name(table);
  table.allow({"charge", "mass", "density", "velocity", "distribution", "vx", "vy", "vz"});
  SpeciesConfig species;
  species.name = table.name();
  species.charge = table.required("charge").real();
  species.mass = table.required("mass").positive_real();
  species.velocity_axes = read_velocity_axes(grid, table, space_axes.size());

  table.keep_one_of("density", "distribution");
  table.keep_one_of("velocity", "distribution");
  if (table.has("distribution")) {
    species.distribution =
        table.required("distribution").expression(joined(space_axes, species.velocity_axes));
  } else if (table.has("density") || table.has("velocity")) {
    species.density = table.required("density").expression(space_axes);
    species.velocity = table.required("velocity").expression(species.velocity_axes);
  } else {
    table.refuse("the initial state is missing; add density and velocity, or distribution");
  }
  return species;
}

void sample_everywhere(const std::optional<Expression>& expression, const std::vector<Axis>& axes) {
  if (!expression) return;
  std::int64_t points = 1;
  for (const Axis& axis : axes) points *= axis.points;
  constexpr std::int64_t batch = 1 << 16;
  std::vector<double> values;
  for (std::int64_t first = 0; first < points; first += batch) {
    values.resize(std::min(batch, points - first));
    expression->sample(axes, first, values);
  }
}

}  // namespace

std::vector<SpeciesConfig> read_species(const Setting& table, const Setting& grid,
                                        const std::vector<Axis>& space_axes) {
  std::vector<SpeciesConfig> species;
  for (const Setting& entry : table.entries(limits::species)) {
    species.push_back(read_one(entry, grid, space_axes));
  }
  if (species.empty()) table.refuse("there is none; add a table such as [species.electrons]");
  return species;
}

void check_initial_state(const Config& config) {
  for (const SpeciesConfig& species : config.species) {
    sample_everywhere(species.density, config.space_axes);
    sample_everywhere(species.velocity, species.velocity_axes);
    sample_everywhere(species.distribution, phase_axes(config, species));
  }
}

}  // namespace vlasta
