#include "solver/models/vlasov_poisson/soundness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/config/samples.hpp"
#include "solver/config/timed.hpp"
#include "solver/config/toml.hpp"
#include "solver/models/vlasov_poisson/field_soundness.hpp"
#include "solver/models/vlasov_poisson/initial_fields.hpp"
#include "solver/models/vlasov_poisson/space_resolution.hpp"
#include "solver/models/vlasov_poisson/substeps.hpp"
#include "solver/models/vlasov_poisson/velocity_profile.hpp"
#include "solver/models/vlasov_poisson/wall_stability.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

/// A species' initial f: its one velocity profile, or those at some positions.
struct InitialState {
  InitialState(const VlasovConfig& config, const SpeciesConfig& species) {
    if (species.density && species.velocity) {
      densities = sampled(*species.density, config.space_axes);
      profiles.emplace_back(*species.velocity, species.velocity_axes);
    }
    if (!species.distribution) return;
    constexpr std::int64_t values = 1 << 20;
    const std::int64_t count =
        std::min(std::clamp<std::int64_t>(values / points_of(species.velocity_axes), 4, 1024),
                 3 * points_of(config.space_axes));
    for (int sample = 0; sample < count; ++sample) {
      profiles.emplace_back(*species.distribution, species.velocity_axes,
                            sample_position(config.space_axes, sample));
    }
  }

  double largest_density() const {
    double largest = 0;
    for (const VelocityProfile& profile : profiles) {
      const double of_profile = profile.density();
      for (const double factor : densities) largest = std::max(largest, factor * of_profile);
    }
    return largest;
  }

  /// How much f varies over space, relative to its size.
  double modulation() const {
    const auto [least, most] = std::ranges::minmax(densities);
    double change = most == least ? 0 : (most - least) / (std::abs(most) + std::abs(least));
    for (const VelocityProfile& profile : profiles) {
      double difference = 0;
      double size = 0;
      for (std::size_t node = 0; node < profile.values().size(); ++node) {
        const double first = profiles.front().values()[node];
        difference = std::max(difference, std::abs(profile.values()[node] - first));
        size = std::max(size, std::abs(profile.values()[node]) + std::abs(first));
      }
      if (size > 0) change = std::max(change, difference / size);
    }
    return change;
  }

  std::vector<double> densities{1};       ///< Factors of the profile.
  std::vector<VelocityProfile> profiles;  ///< None for a file.
};

std::string key_of(const SpeciesConfig& species) { return "species." + format_key(species.name); }

/// `place(index)` says where a value lies.
void check_sign(const VlasovConfig& config, const std::string& key, std::span<const double> values,
                double largest, const auto& place) {
  const auto least = std::ranges::min_element(values);
  if (least == values.end() || *least >= -1e-6 * largest) return;
  refuse_unsound(config, "negative_start",
                 fmt::format("{} is {:.3g} at {}, and f may not be negative. Lower the "
                             "perturbation, or write max(0, ...)",
                             key, *least, place(least - values.begin())));
}

void check_signs(const VlasovConfig& config, const SpeciesConfig& species,
                 const InitialState& state) {
  if (species.density) {
    check_sign(config, key_of(species) + ".density", state.densities,
               std::ranges::max(state.densities),
               [&](std::int64_t point) { return position_of(point, config.space_axes); });
  }
  double largest = 0;
  for (const VelocityProfile& profile : state.profiles)
    largest = std::max(largest, std::ranges::max(profile.values()));
  for (const VelocityProfile& profile : state.profiles) {
    check_sign(config, key_of(species) + (species.density ? ".velocity" : ".distribution"),
               profile.values(), largest,
               [&](std::int64_t point) { return position_of(point, profile.axes()); });
  }
}

void check_velocity_grid(const VlasovConfig& config, const SpeciesConfig& species,
                         const std::string& key, std::span<const VelocityProfile> profiles) {
  // A Maxwellian passes if it is cut beyond 3.3 thermal speeds, on nodes under 1.8 of them apart.
  constexpr double most_beyond = 1e-3;
  constexpr double most_unresolved = 5e-3;
  constexpr std::size_t most_profiles = 32;
  const std::size_t values = 1 << 17;
  profiles = profiles.first(std::min(
      profiles.size(),
      std::clamp<std::size_t>(values / points_of(species.velocity_axes), 2, most_profiles)));
  const auto total = [&](const auto& part) {
    return std::transform_reduce(profiles.begin(), profiles.end(), 0.0, std::plus(), part);
  };
  const double mass = total([](const VelocityProfile& it) { return it.mass(); });
  for (std::size_t index = 0; index < species.velocity_axes.size(); ++index) {
    const Axis& axis = species.velocity_axes[index];
    const double beyond = total([&](const VelocityProfile& it) { return it.mass_beyond(index); });
    if (beyond > most_beyond * (mass + beyond)) {
      refuse_unsound(
          config, "velocity_edge",
          fmt::format("{:.3g}% of {} lies outside {}, which runs from {:g} to {:g}. Widen "
                      "that axis to about 6 thermal speeds on each side",
                      100 * beyond / (mass + beyond), key, axis.name, axis.min, axis.max));
    }
    const double unresolved =
        total([&](const VelocityProfile& it) { return it.mass_unresolved(index); });
    if (unresolved > most_unresolved * mass) {
      refuse_unsound(config, "velocity_resolution",
                     fmt::format("{} has a peak that is too narrow for the {} nodes of {}, {:.3g} "
                                 "apart, so its density on them is wrong. Keep them under a "
                                 "thermal speed apart: add points, narrow the axis, or give {} an "
                                 "axis of its own",
                                 key, axis.points, axis.name, axis.spacing(), key_of(species)));
    }
  }
}

void check_what_enters(const VlasovConfig& config, std::size_t index) {
  const SpeciesConfig& species = config.species[index];
  const auto check_shape = [&](const std::string& key, const Expression& shape) {
    const VelocityProfile profile(shape, species.velocity_axes);
    check_velocity_grid(config, species, key, {&profile, 1});
  };
  if (species.source) check_shape(key_of(species) + ".source.velocity", species.source->velocity);
  if (!config.walls) return;
  const Inflow& inflow = config.walls->inflows[index];
  if (inflow.values.empty()) return;
  const std::string key = "the inflow of " + format_key(species.name);
  check_sign(config, key, inflow.values, std::ranges::max(inflow.values),
             [&](std::int64_t point) { return position_of(point, species.velocity_axes); });
  for (const Expression& entering : inflow.expressions) check_shape(key, entering);
}

/// The mean and the spread of a profile along an axis, and whether it has several peaks.
struct Beam {
  Beam(const VelocityProfile& profile, std::size_t index) {
    const Axis& axis = profile.axes()[index];
    const std::vector<double> f = profile.marginal(index);
    const double mass = profile.mass();
    double squares = 0;
    double peak = 0;
    double valley = INFINITY;
    for (int node = 0; node < axis.points; ++node) {
      mean += axis.weight(node) * f[node] * axis.node(node) / mass;
      squares += axis.weight(node) * f[node] * axis.node(node) * axis.node(node) / mass;
      peak = std::max(peak, f[node]);
      if (f[node] < peak) valley = std::min(valley, f[node]);
      has_valley = has_valley || f[node] > valley + 1e-6 * peak;
    }
    spread = std::sqrt(std::max(squares - mean * mean, 0.0));
  }

  double mean = 0;
  double spread = 0;
  bool has_valley = false;
};

/// Collisions keep all the mass on the grid, and would pile the missing tail up at its edge.
void check_relaxed_state(const VlasovConfig& config, const SpeciesConfig& species,
                         const InitialState& state) {
  const std::size_t dimensions = species.velocity_axes.size();
  std::vector<double> beyond(dimensions);
  double mass = 0;
  for (const VelocityProfile& profile : state.profiles) {
    const double own = profile.mass();
    if (own == 0) continue;
    mass += own;
    std::vector<Beam> beams;
    double variance = 0;
    for (std::size_t index = 0; index < dimensions; ++index)
      variance +=
          std::pow(beams.emplace_back(profile, index).spread, 2) / static_cast<double>(dimensions);
    for (std::size_t index = 0; variance > 0 && index < dimensions; ++index) {
      const Axis& axis = species.velocity_axes[index];
      for (const double room : {beams[index].mean - axis.min, axis.max - beams[index].mean})
        beyond[index] += own * std::erfc(room / std::sqrt(2 * variance)) / 2;
    }
  }
  const auto worst = std::ranges::max_element(beyond);
  if (*worst <= 0.01 * mass) return;
  refuse_unsound(
      config, "velocity_edge",
      fmt::format("{:.3g}% of the Maxwellian that collisions make of {} lies outside {}. "
                  "Widen that axis",
                  100 * *worst / mass, format_key(species.name),
                  species.velocity_axes[worst - beyond.begin()].name));
}

void check_float32_seed(const VlasovConfig& config, const std::vector<InitialState>& states,
                        double frequency) {
  double seed = 0;
  bool can_grow = false;
  std::vector<std::vector<Beam>> beams(config.space_axes.size());
  for (std::size_t index = 0; index < states.size(); ++index) {
    const SpeciesConfig& species = config.species[index];
    if (config.walls || species.stored || species.has_source()) return;
    seed = std::max(seed, states[index].modulation());
    if (states[index].profiles.front().mass() == 0) continue;
    for (std::size_t axis = 0; axis < beams.size(); ++axis) {
      const Beam beam = beams[axis].emplace_back(states[index].profiles.front(), axis);
      const Beam& first = beams[axis].front();
      can_grow = can_grow || beam.has_valley ||
                 std::abs(beam.mean - first.mean) > 0.1 * std::max(beam.spread, first.spread);
      if (config.drive.empty() || frequency * beam.spread == 0) continue;
      const double force =
          std::abs(species.charge) * largest_over_run(config, config.drive[axis], Sign::any);
      seed = std::max(seed, force / species.mass / (frequency * beam.spread));
    }
  }
  // A wave that grows soon leaves the noise behind, and one that decays must start well above it.
  const double least = can_grow ? 1e-6 : 1e-4;
  // A sample of a distribution may miss its peaks.
  if (seed == 0 || seed >= 0.6 * least) return;
  refuse_unsound(
      config, "float32_noise",
      fmt::format(R"(f is perturbed by {:.2g} of itself, and float32 rounds it by 6e-08 )"
                  R"(in every step. Raise the perturbation to {:g} or more, or set )"
                  R"(scheme.precision = "float64")",
                  seed, least));
}

std::vector<InitialState> initial_states(const VlasovConfig& config) {
  std::vector<InitialState> states;
  for (const SpeciesConfig& species : config.species) states.emplace_back(config, species);
  return states;
}

std::vector<double> largest_densities(const std::vector<InitialState>& states) {
  std::vector<double> densities;
  for (const InitialState& state : states) densities.push_back(state.largest_density());
  return densities;
}

/// Refuses a case that its grids, its step or its precision cannot hold.
void check_case(const VlasovConfig& config) {
  const std::vector<InitialState> states = initial_states(config);
  for (std::size_t index = 0; index < states.size(); ++index) {
    const SpeciesConfig& species = config.species[index];
    check_signs(config, species, states[index]);
    check_velocity_grid(config, species, "the initial f of " + format_key(species.name),
                        states[index].profiles);
    check_what_enters(config, index);
    if (species.collisions) check_relaxed_state(config, species, states[index]);
    check_speeds(config, species, states[index].profiles);
  }
  check_space_resolution(config);
  check_wall_stability(config);
  check_initial_fields(config);
  const std::vector<double> densities = largest_densities(states);
  check_neutrality(config, densities);
  for (const SubstepNeed& need :
       {need_of_oscillations(config, densities, strongest_initial_b(config)),
        need_of_collisions(config), need_of_drives(config)}) {
    if (const auto finding = need.shortfall(config.time))
      refuse_unsound(config, "time_step", *finding);
  }
  if (config.precision == Precision::float32)
    check_float32_seed(config, states, plasma_frequency(config, densities));
}

}  // namespace

void VlasovConfig::check_soundness() const { check_case(*this); }

double nodes_a_thermal_speed(const VlasovConfig& config) {
  double fewest = INFINITY;
  for (const SpeciesConfig& species : config.species) {
    const InitialState state(config, species);
    const auto densest = std::ranges::max_element(state.profiles, {}, &VelocityProfile::mass);
    if (densest == state.profiles.end() || densest->mass() == 0) return 0;
    for (std::size_t index = 0; const Axis& axis : species.velocity_axes)
      fewest = std::min(fewest, Beam(*densest, index++).spread / axis.spacing());
  }
  return fewest;
}

std::vector<double> initial_densities(const VlasovConfig& config) {
  return largest_densities(initial_states(config));
}

}  // namespace vlasta::inline models::vlasov_poisson
