#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codelets/collision/operator.hpp"
#include "codelets/interpolation/scheme.hpp"
#include "runtime/precision.hpp"
#include "solver/config/axis.hpp"
#include "solver/config/checks.hpp"
#include "solver/config/expression.hpp"
#include "solver/config/pca.hpp"
#include "solver/config/walls.hpp"

namespace vlasta {

/// Empty where the user wrote, or left, "auto".
template <class T>
using OrAuto = std::optional<T>;

enum class ModelName { vlasov_poisson, guiding_centre, drift_kinetic, gyrokinetic, slab };
enum class Splitting { strang, strang_xvx, order4, order6 };
enum class Exchange { halo, transpose };

/// An array in an HDF5 file of the user's.
struct StoredState {
  std::string file;
  OrAuto<std::string> dataset;
  std::string origin;  ///< The config and key, for messages.
};

struct SourceConfig {
  Expression rate;  ///< Of position and time.
  Expression velocity;
};

struct CollisionConfig {
  CollisionOperator kind = CollisionOperator::bgk;
  Expression frequency;  ///< Of position and time.
};

struct SpeciesConfig {
  std::string name;
  double charge = 0;
  double mass = 0;
  std::vector<Axis> velocity_axes;  ///< vx first.
  /// Either `stored`, or `distribution`, or both `density` and `velocity`.
  std::optional<Expression> distribution;
  std::optional<Expression> density;
  std::optional<Expression> velocity;
  std::optional<StoredState> stored = {};
  std::optional<SourceConfig> source = {};
  std::optional<Expression> sink = {};  ///< A rate, of position and time.
  std::optional<CollisionConfig> collisions = {};

  bool has_supply() const { return source || sink; }
};

struct TimeConfig {
  double dt = 0;
  std::int64_t steps = 0;
  std::optional<double> wall_limit_seconds;
  OrAuto<int> substeps = {};  ///< Only Vlasov-Poisson has the key.
};

struct SchemeConfig {
  Interpolation interpolation = Interpolation::spline3;
  Splitting splitting = Splitting::strang;
  Precision precision = Precision::float64;
  bool keeps_positive = false;  ///< `limiter`, resolved from "auto".
};

struct RuntimeConfig {
  OrAuto<std::string> scheduler;
  OrAuto<int> cpus;
  OrAuto<int> gpus;
  OrAuto<std::int64_t> gpu_memory_mib;
  OrAuto<Exchange> exchange;
};

struct GranularityConfig {
  OrAuto<int> space_blocks;
  OrAuto<int> velocity_blocks;
  bool fuse = true;
  /// The slab's brackets: the (z, mu) pairs in a batch, and whether batches overlap their steps.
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
};

/// The steps that `--trace` records, both ends included.
struct TraceConfig {
  std::int64_t first_step = 0;
  OrAuto<std::int64_t> last_step;
};

struct PolarConfig;
struct SlabConfig;

/// A validated case.
struct Config {
  std::string file;  ///< As the user named it, for messages.
  ModelName model = ModelName::vlasov_poisson;
  std::vector<Axis> space_axes;  ///< The fastest first, as for a species' velocity axes.
  std::vector<SpeciesConfig> species;
  /// The external field along each space axis, of position and time; or empty.
  std::vector<Expression> drive;
  std::shared_ptr<const PolarConfig> polar;  ///< For the models in (r, theta).
  std::optional<WallsConfig> walls;          ///< Of a Vlasov-Poisson case.
  std::shared_ptr<const SlabConfig> slab;    ///< For the gyrokinetic slab.
  TimeConfig time;
  SchemeConfig scheme;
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

/// Reads a TOML file or a vlp4d deck, and applies `KEY=VALUE` overrides. Throws InputError.
Config load_config(const std::string& file, const std::vector<std::string>& overrides = {});

/// The same, for TOML text that messages call `name`.
Config parse_config(const std::string& text, const std::string& name,
                    const std::vector<std::string>& overrides = {});

/// Throws InputError with the verdict of a check that `config` has failed, unless it waives it.
void refuse_unsound(const Config& config, std::string_view name, std::string_view finding);

/// The space axes, and then the velocity axes of `species`.
std::vector<Axis> phase_axes(const Config& config, const SpeciesConfig& species);

/// Evaluates each species' initial state on its whole grid, in bounded memory, and throws
/// InputError where it is not finite. A run finds the same as it fills f.
void check_initial_state(const Config& config);

}  // namespace vlasta
