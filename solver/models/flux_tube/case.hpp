#pragma once

#include "codelets/flux_tube/grid.hpp"
#include "solver/models/case.hpp"
#include "solver/models/flux_tube/geometry.hpp"

namespace vlasta::inline models::flux_tube {

inline constexpr const char* lacks_box =
    "this needs g in real space, and these waves fill no box. Give grid.ky as { points, step } "
    "and no centre to grid.kx";

struct Species {
  double charge = 1;
  double mass = 1;
  double density = 1;
  double temperature = 1;
  double density_gradient = 1;
  double temperature_gradient = 0;
  double collisions = 0;

  double speed() const { return std::sqrt(temperature / mass); }
  double pressure() const { return density * temperature; }
  /// Its adiabatic response to φ.
  double shielding() const { return charge * charge * density / temperature; }
  double larmor_squared(double field) const {
    return mass * temperature / std::pow(charge * field, 2);
  }
};

struct Plasma {
  std::vector<Species> species;
  double tau = 0;              ///< The shielding of the adiabatic species.
  bool zonal_response = true;  ///< That species does not shield the mean of φ over a flux surface.
  double beta = 0;
  bool nonlinear = true;
};

struct Dissipation {
  /// The rate is this, times a `power` of k² over `k_squared`.
  double hyperviscosity = 0;
  int power = 2;
  double k_squared = 1;
  /// The hyperviscosity rises to this share of the shearing rate of the flow, where that is more.
  double shearing = 0;
  double parallel = 0;
  double velocity = 0;
  int velocity_power = 1;
};

struct Noise {
  double amplitude = 0;
  std::int64_t seed = 0;
};

/// The table [diagnostics].
struct Reporting {
  bool follows_gx = false;
  double tolerance = 0;
  bool stops_when_converged = false;
  OrAuto<double> average_from;
};

/// The frequencies that limit a substep, and what else a case's waves are judged by.
struct StepLimits {
  double oscillation = 0;  ///< A bound for all waves of the grid, with no flow.
  double damping = 0;
  double hyperviscosity = 0;           ///< Its part of that.
  double of_phi = 0;                   ///< About that of the fastest wave of φ that matters.
  double factor = 1;                   ///< On every substep.
  std::vector<double> mu_errors = {};  ///< Of each wave, where a run watches them.

  /// The longest step that is stable beside a flow that turns waves with `flow_frequency`, and
  /// raises the hyperviscosity by a factor.
  double stable_step(double flow_frequency, double damping_factor = 1) const;
  /// The longest step that follows the waves of φ, and others that change with `frequency`.
  double accurate_step(double frequency) const;
  double longest_step() const { return std::min(stable_step(0), accurate_step(0)); }
};

class TubeTables;

/// A case of local gyrokinetics: a flux tube, or the slab. All species have the same axes v and mu.
struct TubeCase : Case {
  Plasma plasma;
  Dissipation dissipation;
  WavePlane plane;
  std::vector<double> ky;   ///< Of each row of the plane. The first is 0.
  int first_shown_row = 0;  ///< 1 where the user's list of ky has no 0.
  double central_kx = 0;
  bool has_box = true;  ///< Whether the waves are those of a box in x and y.
  int twist = 0;
  bool is_periodic = true;
  std::vector<LinePoint> line;             ///< For each z, or in the slab one for all.
  std::optional<Expression> perturbation;  ///< The initial g / F, unless that is noise.
  bool is_same_at_all_velocities = false;  ///< It then starts much faster.
  Noise noise;
  Reporting reporting;

  virtual bool is_slab() const = 0;
  /// Throws InputError if a step needs too many substeps even with no flow.
  virtual StepLimits step_limits(const TubeTables& tables) const = 0;
  /// The finding for a `wave` that has come to matter though its μ error is large.
  virtual std::string describe_short_wave(int /*wave*/) const { return {}; }

  TubeGrid grid() const;
  /// Made at the first call.
  const TubeTables& tables() const;
  double kx_of(int wave) const { return central_kx + plane.mode_x(wave) * plane.lowest_kx; }
  double ky_of(int wave) const { return ky[plane.mode_y(wave)]; }
  const Axis& v_axis() const { return species_grids[0].velocity_axes[0]; }
  const Axis& mu_axis() const { return species_grids[0].velocity_axes[1]; }
  double weakest_field() const { return std::ranges::min(line, {}, &LinePoint::field).field; }
  /// 2π over the length of one turn of the line.
  double transit_wavenumber() const;
  /// The k∥ that the absorber in v is made for. A wave on the outboard side is a third of a turn
  /// long.
  double absorbed_wavenumber() const { return 3 * dissipation.velocity * transit_wavenumber(); }
  /// Whether any two waves of the grid act on each other.
  bool has_bracket() const {
    return plasma.nonlinear && plane.highest_x > 0 && plane.highest_y > 0;
  }
  /// Each ky then has a scale of its own, and the result is its rate.
  bool follows_modes() const { return !is_slab() && !plasma.nonlinear; }
  /// Whether each tile holds whole rings, and has a stage task of its own.
  bool shares_out_rings(const RunPlan& plan) const {
    return follows_modes() && plan.gpu_workers == 0;
  }

  std::vector<RankAxis> rank_axes() const override { return {}; }
  std::vector<Tiling> tilings(const RunPlan& plan, const BlockCounts& asked) const override;
  std::unique_ptr<TaskModel> make(const ModelContext& context) const override;
  std::vector<CaseNote> check() const override;
  int batch(const RunPlan& plan) const override;

 protected:
  void read_perturbation(const Setting& setting);
  void refuse_too_many_substeps(const StepLimits& limits, std::string_view for_damping,
                                std::string_view otherwise) const;

 private:
  mutable std::shared_ptr<const TubeTables> tables_;
};

}  // namespace vlasta::inline models::flux_tube
