#include "solver/models/flux_tube/tables.hpp"
#include "solver/models/flux_tube/toroidal.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

/// Times the spacing, the highest wavenumber of the differences along the line.
constexpr double highest_phase = 1.586;
/// With the damper, which makes them upwind, they limit a step as this would.
constexpr double upwind_phase = 1.64;

/// The frequencies of the waves of φ with one k⊥, at one z.
struct FieldFrequencies {
  /// The electrons' own electrostatic wave or Alfvén's, or else sound, at the highest k∥.
  double parallel;
  /// The drift waves, and those that the magnetic drift makes unstable or geodesic.
  double drifts;
};

FieldFrequencies field_frequencies(const TubeCase& config, const TubeTables& tables, int z,
                                   int wave) {
  const TubeGrid& grid = tables.grid;
  const double ky = config.ky_of(wave);
  const double curvature = tables.at(grid.curvature_drift, z, wave);
  const double gradient = tables.at(grid.gradient_drift, z, wave);
  const double drift = std::abs(curvature) + std::abs(gradient);
  double first_order = 0;
  double second_order = 0;
  double polarisation = 0;
  for (int index = 0; const Species& it : config.plasma.species) {
    const RingSums ring = tables.ring_sums(index++, z, wave);
    first_order += it.charge * it.density *
                   (ky * (it.density_gradient * ring.gamma0 + it.temperature_gradient * ring.heat) +
                    (curvature + gradient) * ring.gamma0);
    second_order +=
        it.pressure() * ring.gamma0 * drift *
        (ky * (std::abs(it.density_gradient) + std::abs(it.temperature_gradient)) + 2 * drift);
    polarisation += it.shielding() * ring.polarisation;
  }
  const double response = tables.at(grid.response, z, wave);
  const double unshielded =
      ky == 0 && config.plasma.zonal_response && response > 0 ? 1 / polarisation : response;
  const double skin = tables.skin_term(z, wave);
  const double inductance =
      grid.potentials > 1 ? std::max(1 - skin * tables.at(grid.ampere, z, wave), 0.0) : 1;
  return {highest_phase * config.line[z].along / config.space_axes[2].spacing() *
              std::sqrt(skin * response * inductance),
          std::abs(first_order) * response + std::sqrt(second_order * unshielded)};
}

}  // namespace

StepLimits ToroidalCase::step_limits(const TubeTables& tables) const {
  const TubeGrid& grid = tables.grid;
  double speed = 0;
  double drifting = 0;
  for (const Species& it : plasma.species) {
    speed = std::max(speed, it.speed() * v_axis().max);
    drifting = std::max(drifting, it.temperature / std::abs(it.charge));
  }
  StepLimits limits{.hyperviscosity = dissipation.hyperviscosity, .factor = step_factor};
  for (int z = 0; z < grid.z_points; ++z) {
    const double streaming = upwind_phase * std::max(dissipation.parallel, 1.0) * speed *
                             line[z].along / space_axes[2].spacing();
    double larmor_damping = 0;
    for (const Species& it : plasma.species)
      larmor_damping = std::max(larmor_damping, it.collisions * it.larmor_squared(line[z].field));
    for (int wave = 0; wave < plane.waves(); ++wave) {
      const FieldFrequencies field = field_frequencies(*this, tables, z, wave);
      limits.oscillation = std::max(limits.oscillation, std::hypot(streaming, field.parallel) +
                                                            field.drifts + tables.mirror_frequency);
      limits.damping =
          std::max(limits.damping, tables.at(grid.damping, 0, wave) +
                                       larmor_damping * tables.at(grid.k_squared, z, wave));
      // The drift of g is exact, but a step must still follow how that of thermal particles turns
      // the other terms.
      const double thermal_drift = drifting * (std::abs(tables.at(grid.curvature_drift, z, wave)) +
                                               std::abs(tables.at(grid.gradient_drift, z, wave)));
      limits.of_phi = std::max({limits.of_phi, field.drifts, thermal_drift / 2});
    }
  }
  limits.damping += tables.velocity_damping;
  if (dissipation.parallel > 0) limits.damping += limits.oscillation / 4;
  refuse_too_many_substeps(
      limits, "the dissipation or the collisions",
      "the points along theta, or raise the lightest mass or the lowest wavenumber");
  return limits;
}

}  // namespace vlasta::inline models::flux_tube
