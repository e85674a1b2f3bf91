#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/precision.hpp"
#include "solver/base/axis.hpp"
#include "solver/config/checks.hpp"
#include "solver/config/expression.hpp"
#include "solver/config/pca.hpp"

namespace vlasta::inline config {

/// Empty where the user wrote, or left, "auto".
template <class T>
using OrAuto = std::optional<T>;

enum class Exchange { halo, transpose };

/// The velocity axes of one species, the fastest first.
struct SpeciesGrid {
  std::string name;
  std::vector<Axis> velocity_axes;
};

/// An array in an HDF5 file of the user's.
struct StoredState {
  std::string file;
  OrAuto<std::string> dataset;
  std::string origin;  ///< The config and key, for messages.
};

struct TimeConfig {
  double dt = 0;
  std::int64_t steps = 0;
  std::optional<double> wall_limit_seconds;
  OrAuto<int> substeps = {};
};

struct RuntimeConfig {
  OrAuto<std::string> scheduler;
  OrAuto<int> cpus;
  OrAuto<int> gpus;
  OrAuto<std::int64_t> gpu_memory_mib;
  OrAuto<Exchange> exchange;
  OrAuto<std::map<std::string, int, std::less<>>> rank_grid = {};  ///< Ranks along each axis named.
};

struct GranularityConfig {
  OrAuto<int> space_blocks;
  OrAuto<int> velocity_blocks;
  bool fuse = true;
  /// For a model that transforms planes in batches: their size, and whether they overlap their
  /// steps.
  OrAuto<int> batch = {};
  bool pipeline = true;
};

/// The shapes of the kernels' own loops.
struct KernelsConfig {
  OrAuto<int> cpu_panel;     ///< Space points that a CPU kick takes at a time: 16 to 4096.
  OrAuto<int> cpu_unroll;    ///< Nodes that a CPU stencil makes at once: 1, 2 or 4.
  OrAuto<int> cuda_threads;  ///< Threads in a block: 64, 128 or 256.
  OrAuto<int> cuda_march;    ///< Planes or rows that a block walks through: 4 to 4096.
};

/// A plane through phase space.
struct SliceConfig {
  std::vector<std::string> axes;  ///< The two axes that it spans.
  /// For every axis, space first and x first, the position that it lies at. Each species takes
  /// its `Axis::nearest_node`. Ignored for `axes`.
  std::vector<double> at;
};

struct OutputConfig {
  std::int64_t snapshot_every = 0;
  OrAuto<std::int64_t> checkpoint_every;
  std::int64_t moments_every = 0;
  std::int64_t slices_every = 0;
  std::vector<SliceConfig> slices;      ///< Resolved from "auto".
  std::vector<std::vector<int>> modes;  ///< Resolved from "auto"; an entry a space axis.
  bool vlp4d_energy = false;            ///< Also write nrj.out.
  bool higher_moments = false;
};

/// The steps that `--trace` records, both ends included.
struct TraceConfig {
  std::int64_t first_step = 0;
  OrAuto<std::int64_t> last_step;
};

/// The part of a validated case that every model has.
struct Config {
  std::string file;  ///< As the user named it, for messages.
  std::string model;
  std::vector<Axis> space_axes;  ///< The fastest first.
  std::vector<SpeciesGrid> species_grids;
  Precision precision = Precision::float64;  ///< Of f.
  std::vector<StoredState> inputs;           ///< The files that the case starts from.
  TimeConfig time;
  RuntimeConfig runtime;
  GranularityConfig granularity;
  KernelsConfig kernels;
  OutputConfig output;
  PcaConfig pca;
  TraceConfig trace;
  Checks checks;
  /// Every value used, as TOML that gives this case again. "auto" stays "auto".
  std::string resolved_toml;
};

/// Throws InputError with the verdict of a check that `config` has failed, unless it waives it.
void refuse_unsound(const Config& config, std::string_view name, std::string_view finding);

/// The space axes, and then the velocity axes of `species`.
std::vector<Axis> phase_axes(const Config& config, const SpeciesGrid& species);
/// Of all species.
std::int64_t points_of(const Config& config);

}  // namespace vlasta::inline config
