#pragma once

#include "codelets/collision/operator.hpp"
#include "solver/models/case.hpp"
#include "solver/models/vlasov_poisson/walls.hpp"

namespace vlasta::inline models::vlasov_poisson {

inline const Names space_axis_names{"x", "y", "z"};
inline const Names velocity_axis_names{"vx", "vy", "vz"};
inline const Names phase_axis_names{"x", "y", "z", "vx", "vy", "vz"};

enum class Splitting { strang, strang_xvx, order4, order6 };

struct SourceConfig {
  Expression rate;  ///< Of position and time.
  Expression velocity;
};

struct CollisionConfig {
  CollisionOperator kind = CollisionOperator::bgk;
  Expression frequency;  ///< Of position and time.
};

struct SpeciesConfig : SpeciesGrid {
  double charge = 0;
  double mass = 0;
  /// Either `stored`, or `distribution`, or both `density` and `velocity`.
  std::optional<Expression> distribution;
  std::optional<Expression> density;
  std::optional<Expression> velocity;
  std::optional<StoredState> stored = {};
  std::optional<SourceConfig> source = {};
  std::optional<Expression> sink = {};  ///< A rate, of position and time.
  std::optional<CollisionConfig> collisions = {};

  bool has_source() const { return source || sink; }
};

struct SchemeConfig {
  Interpolation interpolation = Interpolation::spline3;
  Splitting splitting = Splitting::strang;
  bool keeps_positive = false;  ///< `limiter`, resolved from "auto".
};

struct BoltzmannConfig {
  double temperature = 0;
  double density = 0;  ///< Where the potential is 0, between walls.
};

struct FieldConfig {
  double light_speed = 0;                     ///< 0 for an electrostatic field.
  std::map<std::string, Expression> initial;  ///< By the names of `field_components`.
  std::array<double, max_group_axes> external_b{};
  std::optional<BoltzmannConfig> boltzmann;

  double external_strength() const {
    return std::hypot(external_b[0], external_b[1], external_b[2]);
  }
};

/// The names of FieldArrays.
Names field_components(int velocity_axes);

struct VlasovConfig final : Case {
  explicit VlasovConfig(bool solves_maxwell = false) : is_electromagnetic(solves_maxwell) {}

  bool is_electromagnetic;
  int velocity_dimensions = 0;
  FieldConfig field;
  std::vector<SpeciesConfig> species;
  /// The external field along each velocity axis, of position and time; or empty.
  std::vector<Expression> drive;
  std::optional<WallsConfig> walls;
  bool has_voltage = false;  ///< Whether the circuit that holds the walls may do work.
  SchemeConfig scheme;

  bool is_magnetised() const { return is_electromagnetic || field.external_strength() > 0; }
  bool has_sources() const { return std::ranges::any_of(species, &SpeciesConfig::has_source); }

  OutputOffer read(const Setting& root) override;
  std::vector<Tiling> tilings(const RunPlan& plan, const BlockCounts& blocks) const override;
  std::unique_ptr<TaskModel> make(const ModelContext& context) const override;
  std::string title() const override;
  std::vector<CaseNote> check() const override;
  void check_soundness() const override;
  std::vector<RankAxis> rank_axes() const override;
  WaveConditions wave_conditions(std::size_t steps) const override;
};

std::vector<SpeciesConfig> read_species(const Setting& table, const Setting& grid,
                                        const VlasovConfig& config);

/// Of the walls that do not float.
std::vector<Expression> wall_potentials(const VlasovConfig& config);

/// Reads [field], and refuses what it cannot be combined with. `config` has all else.
FieldConfig read_field(const Setting& root, const VlasovConfig& config);

/// Throws InputError where a drive, source, sink or collision frequency is not finite, or has the
/// wrong sign, at a bounded number of steps.
void check_timed_expressions(const VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
