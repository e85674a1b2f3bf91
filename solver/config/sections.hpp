#pragma once

#include <vector>

#include "solver/config/config.hpp"
#include "solver/config/setting.hpp"

// The readers of a config's tables. Each is given its own table.
namespace vlasta {

inline const Names space_axis_names{"x", "y", "z"};
inline const Names velocity_axis_names{"vx", "vy", "vz"};

inline Names phase_axis_names() {
  Names names = space_axis_names;
  names.insert(names.end(), velocity_axis_names.begin(), velocity_axis_names.end());
  return names;
}

/// Fills `constants`, which are the ones that `table` and all other settings see.
void read_constants(const Setting& table, const Names& axis_names, Constants& constants);

/// The first of `boundaries` is the default.
Axis read_axis(const Setting& table, int fewest_points, const Names& boundaries);
/// The same in a table whose other keys are the caller's.
Axis read_extent(const Setting& table, int fewest_points, const Names& boundaries);
/// Gauss-Laguerre nodes, or with `max` Gauss-Legendre ones.
Axis read_mu_axis(const Setting& table);
/// Refuses a group of axes with more points than can be indexed.
void check_size(const Setting& table, const std::vector<Axis>& axes, std::string_view kind);

std::vector<Axis> read_space_axes(const Setting& grid);
/// A species' own axes, and the grid's where it has none. `config` has its space axes and scheme.
std::vector<Axis> read_velocity_axes(const Setting& grid, const Setting& species,
                                     const Config& config);
std::vector<SpeciesConfig> read_species(const Setting& table, const Setting& grid,
                                        const Config& config);

TimeConfig read_time(const Setting& table, bool has_substeps);
SchemeConfig read_scheme(const Setting& table);

RuntimeConfig read_runtime(const Setting& table);
GranularityConfig read_granularity(const Setting& table, bool has_batches);
KernelsConfig read_kernels(const Setting& table);

/// What a model offers to record, and what "auto" records.
struct OutputOffer {
  std::vector<Axis> mode_axes;
  std::vector<std::vector<int>> modes;  ///< Those that the grid cannot hold are left out.
  std::vector<Names> slices;
};
/// `config` has its axes and species.
OutputConfig read_output(const Setting& table, const Config& config, const OutputOffer& offer);
PcaConfig read_pca(const Setting& table, const Config& config);
TraceConfig read_trace(const Setting& table);
Checks read_checks(const Setting& table, const Names& names);

/// Reads what is particular to one model: [grid], [scheme] and its own `tables`.
struct ModelReader {
  ModelName model;
  std::string name;
  Names tables;
  Names variables;  ///< Of its expressions, so that no constant may take these names.
  /// `config` has its file, model and time.
  OutputOffer (*read)(const Setting& root, Config& config);
  Names checks = {};  ///< Those that `checks.allow` may name.
};

ModelReader vlasov_poisson_reader();
ModelReader guiding_centre_reader();
ModelReader drift_kinetic_reader();
ModelReader gyrokinetic_reader();
ModelReader slab_reader();

}  // namespace vlasta
