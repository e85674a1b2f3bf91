#include <fmt/format.h>

#include "solver/models/flux_tube/case.hpp"

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/timed.hpp"
#include "solver/models/flux_tube/model.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// The Runge-Kutta method is stable on the half disc of radius 2.61 to the left of zero.
constexpr double stable_radius = 2.5;
/// At this frequency times the step, it gives a wave's frequency and rate to 2e-4.
constexpr double accurate_radius = 0.4;

CaseNote waves_note(const TubeCase& config) {
  return {"waves", fmt::format("kx up to {:.4g} and ky up to {:.4g}, with {} bracket",
                               config.kx_of(config.plane.row_waves() - 1), config.ky.back(),
                               config.has_bracket() ? "a dealiased" : "no")};
}

CaseNote substep_note(const TubeCase& config) {
  const double longest = config.tables().limits.longest_step();
  const double parts = std::ceil(config.time.dt / longest);
  return {"substep",
          fmt::format("up to {:.3g} with no flow, so a step is {}", longest,
                      parts > 1 ? fmt::format("cut into at least {}", parts) : "whole at first")};
}

}  // namespace

double StepLimits::stable_step(double flow_frequency, double damping_factor) const {
  return factor * stable_radius /
         std::hypot(oscillation + flow_frequency, damping + (damping_factor - 1) * hyperviscosity);
}

double StepLimits::accurate_step(double frequency) const {
  return factor * accurate_radius / std::fmax(frequency, of_phi);
}

TubeGrid TubeCase::grid() const {
  return {.plane = plane,
          .z_points = space_axes[2].points,
          .v_points = v_axis().points,
          .mu_points = mu_axis().points,
          .species = static_cast<int>(plasma.species.size()),
          .potentials = plasma.beta > 0 ? 2 : 1,
          .precision = precision,
          .is_uniform = is_slab(),
          .has_collisions = std::ranges::any_of(
              plasma.species, [](const Species& it) { return it.collisions > 0; }),
          .twist = twist,
          .is_periodic = is_periodic};
}

double TubeCase::transit_wavenumber() const {
  double length = 0;
  for (const LinePoint& point : line) length += 1 / point.along;
  return static_cast<double>(line.size()) / length;
}

const TubeTables& TubeCase::tables() const {
  if (!tables_) tables_ = std::make_shared<TubeTables>(*this);
  return *tables_;
}

std::vector<CaseNote> TubeCase::check() const {
  if (perturbation)
    perturbation->check_everywhere(is_same_at_all_velocities ? space_axes
                                                             : phase_axes(*this, species_grids[0]));
  return {waves_note(*this), substep_note(*this)};
}

int TubeCase::batch(const RunPlan& plan) const {
  return plan.tilings.front().slow.widest() / v_axis().points;
}

std::unique_ptr<TaskModel> TubeCase::make(const ModelContext& context) const {
  return std::make_unique<FluxTube>(context, *this);
}

void TubeCase::read_perturbation(const Setting& setting) {
  perturbation = setting.expression(phase_axes(*this, species_grids[0]));
  is_same_at_all_velocities = !depends_on_position(*perturbation, species_grids[0].velocity_axes);
}

void TubeCase::refuse_too_many_substeps(const StepLimits& limits, std::string_view for_damping,
                                        std::string_view otherwise) const {
  if (time.dt <= limits::substeps * limits.stable_step(0)) return;
  throw InputError(
      fmt::format("{}: time.dt: a step would need more than {} substeps, since none over {:.3g} is "
                  "stable. Lower it, or {}",
                  file, limits::substeps, limits.stable_step(0),
                  limits.damping > limits.oscillation ? for_damping : otherwise));
}

}  // namespace vlasta::inline models::flux_tube
