#include "solver/models/vlasov_poisson/field_soundness.hpp"

#include <fmt/format.h>

#include "codelets/displacement/gyration.hpp"
#include "solver/base/input_error.hpp"
#include "solver/config/checks.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/substeps.hpp"

namespace vlasta::inline models::vlasov_poisson {

namespace {

/// Of the mass, at the velocities that `counts`.
double share_where(const SpeciesConfig& species, std::span<const VelocityProfile> profiles,
                   const auto& counts) {
  const std::vector<double> velocities = coordinate_arrays(species.velocity_axes);
  const FieldArrays nodes{velocities.data(), points_of(species.velocity_axes),
                          static_cast<int>(species.velocity_axes.size())};
  double counted = 0;
  double all = 0;
  for (std::int64_t node = 0; node < nodes.step; ++node) {
    double mass = 0;
    for (const VelocityProfile& profile : profiles) mass += std::abs(profile.values()[node]);
    all += mass;
    if (counts(nodes.electric(node))) counted += mass;
  }
  return all > 0 ? counted / all : 0;
}

/// Without other fields, which would move the centre of the gyration.
void check_orbits(const VlasovConfig& config, const SpeciesConfig& species,
                  std::span<const VelocityProfile> profiles) {
  const double strength = config.field.external_strength();
  const double angle = strength * std::abs(species.charge) / species.mass * config.time.dt *
                       static_cast<double>(config.time.steps);
  const bool starts_with_e =
      std::ranges::any_of(config.field.initial, [](const auto& it) { return it.first[0] == 'e'; });
  if (angle < 1 || config.walls || !config.drive.empty() || starts_with_e) return;
  const auto [x, y, z] = config.field.external_b;
  const Triple along = Triple{x, y, z} * (1 / strength);
  for (int index = 0; const Axis& axis : species.velocity_axes) {
    const double tilt = along[index++];
    const double share = share_where(species, profiles, [&](const Triple& velocity) {
      const double parallel = velocity.dot(along);
      const double swing = std::sqrt(
          std::max((velocity.dot(velocity) - parallel * parallel) * (1 - tilt * tilt), 0.0));
      return parallel * tilt - swing < axis.min - axis.spacing() ||
             parallel * tilt + swing > axis.max;
    });
    if (share <= 0.01) continue;
    refuse_unsound(
        config, "velocity_edge",
        fmt::format("field.external_b turns {:.2g}% of {} beyond the ends of {}. Widen that axis",
                    100 * share, format_key(species.name), axis.name));
  }
}

}  // namespace

void check_speeds(const VlasovConfig& config, const SpeciesConfig& species,
                  std::span<const VelocityProfile> profiles) {
  if (!config.is_magnetised()) return;
  check_orbits(config, species, profiles);
  if (!config.is_electromagnetic) return;
  const double light = config.field.light_speed;
  const double share = share_where(species, profiles, [&](const Triple& velocity) {
    return velocity.dot(velocity) > light * light;
  });
  if (share <= 0.01) return;
  refuse_unsound(
      config, "faster_than_light",
      fmt::format("{:.3g}% of {} is faster than field.light_speed = {:g}, and the model is not "
                  "relativistic. Raise the speed of light, or make the species slower",
                  100 * share, format_key(species.name), light));
}

void check_neutrality(const VlasovConfig& config, std::span<const double> densities) {
  if (!config.field.boltzmann || config.walls || charge_of(config, densities) > 0) return;
  if (std::ranges::any_of(config.species, [](const SpeciesConfig& it) {
        return it.charge > 0 && (it.stored || it.source);
      }))
    return;
  throw InputError(fmt::format(
      "{}: field.boltzmann: these electrons neutralise a positive charge, and the species have "
      "none. Give the ions a positive charge, and remove any electrons that these replace",
      config.file));
}

}  // namespace vlasta::inline models::vlasov_poisson
