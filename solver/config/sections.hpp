#pragma once

#include <vector>

#include "codelets/interpolation/scheme.hpp"
#include "solver/config/config.hpp"
#include "solver/config/setting.hpp"

// The readers of a config's tables. Each is given its own table.
namespace vlasta::inline config {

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

TimeConfig read_time(const Setting& table, bool has_substeps);
Interpolation read_interpolation(const Setting& scheme);
Precision read_precision(const Setting& scheme);
/// Refuses a table whose name cannot be that of a group in the results, or is among the `taken`.
void check_species_name(const Setting& species, const Names& taken);

RuntimeConfig read_runtime(const Setting& table);
GranularityConfig read_granularity(const Setting& table, bool has_batches);
KernelsConfig read_kernels(const Setting& table);

/// What a model offers to record, and what "auto" records.
struct OutputOffer {
  std::vector<Axis> mode_axes;
  std::vector<std::vector<int>> modes;  ///< Those that the grid cannot hold are left out.
  std::vector<Names> slices;
  bool has_vlp4d_energy = false;
  bool has_higher_moments = false;
};
/// `config` has its axes and species.
OutputConfig read_output(const Setting& table, const Config& config, const OutputOffer& offer);
PcaConfig read_pca(const Setting& table, const Config& config);
TraceConfig read_trace(const Setting& table);
Checks read_checks(const Setting& table, const Names& names);

}  // namespace vlasta::inline config
