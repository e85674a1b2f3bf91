#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "solver/config/limits.hpp"
#include "solver/config/timed.hpp"
#include "solver/models/vlasov_poisson/read_axes.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// A species is a group in the HDF5 files, beside these datasets and the axes.
const Names output_names{"time",         "step",         "mass",
                         "outflow",      "l2_norm",      "kinetic_energy",
                         "field_energy", "total_energy", "phi",
                         "mode",         "mode_real",    "mode_imag",
                         "mode_numbers", "direction",    "electric_field",
                         "field_sums",   "field_sum",    "sum",
                         "drive_work",   "progress",     "progress_entry",
                         "ex",           "ey",           "ez",
                         "jx",           "jy",           "jz"};

std::string read_text(const Setting& setting, std::string_view what) {
  const std::string text = setting.text().value_or("");
  if (text.empty() || text.find('\0') != std::string::npos) setting.expected(what);
  return text;
}

/// The path becomes absolute, so that the resolved config runs from any folder.
StoredState read_stored_state(const Setting& table, const VlasovConfig& config) {
  namespace fs = std::filesystem;
  const Setting file = table.required("file");
  fs::path path = read_text(file, "the path of an HDF5 file, in quotes");
  if (!file.is_overridden()) path = fs::path(config.file).parent_path() / path;
  StoredState stored{fs::absolute(path), {}, file.origin()};
  std::error_code failure;
  if (const fs::path plain = fs::weakly_canonical(stored.file, failure); !failure)
    stored.file = plain;
  file.resolve_to(stored.file);
  if (const auto dataset = table.unless_auto("dataset"))
    stored.dataset = read_text(*dataset, "the path of a dataset, in quotes");
  return stored;
}

void read_initial_state(const Setting& table, const VlasovConfig& config, SpeciesConfig& species) {
  table.keep_one_of("density", "distribution");
  table.keep_one_of("velocity", "distribution");
  for (const char* key : {"density", "velocity", "distribution"}) {
    table.keep_one_of(key, "file");
    table.keep_one_of(key, "dataset");
  }
  if (table.has("file") || table.has("dataset")) {
    species.stored = read_stored_state(table, config);
  } else if (table.has("distribution")) {
    species.distribution = table.required("distribution").expression(phase_axes(config, species));
  } else if (table.has("density") || table.has("velocity")) {
    species.density = table.required("density").expression(config.space_axes);
    species.velocity = table.required("velocity").expression(species.velocity_axes);
  } else {
    table.refuse(
        "the initial state is missing; add density and velocity, or distribution, or file");
  }
}

CollisionConfig read_collisions(const Setting& table, const VlasovConfig& config,
                                const SpeciesConfig& species) {
  table.allow({"operator", "frequency"});
  for (const Axis& axis : species.velocity_axes) {
    if (axis.points < limits::least_collision_points) {
      table.refuse(fmt::format("{} has {} points, too few for a Maxwellian; give it {} or more",
                               axis.name, axis.points, limits::least_collision_points));
    }
    if (std::ranges::any_of(axis.weights, [](double weight) { return weight <= 0; })) {
      table.refuse(fmt::format(
          "the nodes of {} are so uneven that a weight is not positive; space them more smoothly",
          axis.name));
    }
  }
  return {static_cast<CollisionOperator>(table.required("operator").choice({"bgk", "dougherty"})),
          read_timed(table.required("frequency"), config.space_axes)};
}

SpeciesConfig read_one(const Setting& table, const Setting& grid, const VlasovConfig& config) {
  check_species_name(table, output_names);
  check_species_name(table, {phase_axis_names.begin(), phase_axis_names.end()});
  table.allow({"charge", "mass", "density", "velocity", "distribution", "file", "dataset", "vx",
               "vy", "vz", "source", "sink", "collisions"});
  SpeciesConfig species;
  species.name = table.name();
  species.charge = table.required("charge").real();
  species.mass = table.required("mass").positive_real();
  species.velocity_axes = read_velocity_axes(grid, table, config);
  read_initial_state(table, config, species);
  if (table.has("source")) {
    const Setting source = table.required("source");
    source.allow({"rate", "velocity"});
    species.source = {read_timed(source.required("rate"), config.space_axes),
                      source.required("velocity").expression(species.velocity_axes)};
  }
  if (table.has("sink")) {
    const Setting sink = table.required("sink");
    sink.allow({"rate"});
    species.sink = read_timed(sink.required("rate"), config.space_axes);
  }
  if (table.has("collisions"))
    species.collisions = read_collisions(table.required("collisions"), config, species);
  return species;
}

}  // namespace

std::vector<SpeciesConfig> read_species(const Setting& table, const Setting& grid,
                                        const VlasovConfig& config) {
  std::vector<SpeciesConfig> species;
  for (const Setting& entry : table.entries(limits::species)) {
    species.push_back(read_one(entry, grid, config));
  }
  if (species.empty()) table.refuse("there is none; add a table such as [species.electrons]");
  if (std::ranges::any_of(species, &SpeciesConfig::has_source)) {
    for (const Setting& entry : table.entries(limits::species))
      check_species_name(
          entry, {"source_mass", "sink_mass", "source_energy", "sink_energy", "tally_entry"});
  }
  return species;
}

}  // namespace vlasta::inline models::vlasov_poisson
