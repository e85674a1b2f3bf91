#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "codelets/mapped/elements.hpp"
#include "solver/config/seeded_waves.hpp"
#include "solver/models/case.hpp"

namespace vlasta::inline models::polar {

enum class PolarScheme { semi_lagrangian, finite_difference };

/// The [torus] of a gyrokinetic case.
struct TorusConfig {
  double major_radius = 0;
  bool is_canonical = false;
  /// These three have `refinement` nodes for each cell of r.
  int refinement = 4;
  std::vector<double> safety_factor;
  std::vector<double> density;
  std::vector<double> temperature;
  std::vector<double> buffer;   ///< At each radius,
  std::vector<double> heating;  ///< as is this.

  double middle_safety_factor() const { return safety_factor[safety_factor.size() / 2]; }
  /// Of a field line at mid radius, for one turn in theta.
  double line_length() const {
    return 2 * std::numbers::pi * major_radius * std::abs(middle_safety_factor());
  }

  bool heats() const {
    return std::ranges::any_of(heating, [](double power) { return power != 0; });
  }
  /// The angle by which a field line turns in a unit of z.
  double twist(int ring, double radius) const {
    return 1 / (safety_factor[1L * ring * refinement] *
                std::sqrt(major_radius * major_radius - radius * radius));
  }
  bool has_sources() const { return heats() || std::ranges::max(buffer) > 0; }
};

/// Guiding centres on a mapped disc.
struct MappedConfig {
  /// A state whose density is a multiple of a function of phi.
  struct Steady {
    Expression density;
    double phi_max = 1;
  };

  Expression x;
  Expression y;
  MappedProblem problem;
  SpectralBounds bounds;
  std::optional<Steady> steady;
};

/// A case of the guiding-centre, drift-kinetic or gyrokinetic model. Their space axes
/// are r, theta and, but for the first, z. Their one species has no velocity axis, v, or v and mu.
struct PolarConfig final : Case {
  /// The density of guiding centres, or the ions' relative departure from equilibrium.
  Expression initial;
  std::vector<SeededWave> seeded;
  std::vector<double> density;  ///< At each radius, and midway between them.
  std::vector<double> ion_temperature;
  std::vector<double> electron_temperature;
  std::optional<TorusConfig> torus;
  std::optional<MappedConfig> mapped;
  bool modes_are_listed = false;  ///< Rather than "auto".
  bool mu_is_maxwellian = false;
  bool inner_wall_floats = false;
  bool zonal_response = false;
  PolarScheme advection = PolarScheme::semi_lagrangian;
  Interpolation interpolation = Interpolation::spline3;

  bool is_kinetic() const { return model != "guiding-centre"; }
  bool has_mu() const { return model == "gyrokinetic"; }

  OutputOffer read(const Setting& root) override;
  std::vector<Tiling> tilings(const RunPlan& plan, const BlockCounts& asked) const override;
  std::unique_ptr<TaskModel> make(const ModelContext& context) const override;
  std::string title() const override {
    if (is_kinetic()) return torus ? model + " torus" : model;
    return mapped ? "guiding centres on a mapped disc" : "guiding centres";
  }
  std::vector<CaseNote> check() const override;
  void check_soundness() const override;
  void keep_choices_of(ArrayReader& checkpoint) override;
  std::optional<Exchange> only_exchange() const override;
  std::vector<RankAxis> rank_axes() const override;
};

/// Its values at the nodes of `radius`, which must be positive.
std::vector<double> read_profile(const Setting& setting, const Axis& radius);
/// Once the other axes and the profiles have been read.
TorusConfig read_torus(const Setting& root, const PolarConfig& config);
Axis read_torus_moment(const Setting& table, const PolarConfig& config);
/// Whether a case of guiding centres has any key of a mapped disc.
bool is_mapped(const Setting& root);
MappedConfig read_mapped(const Setting& root, const PolarConfig& config);

}  // namespace vlasta::inline models::polar
