#pragma once

#include "solver/models/vlasov_poisson/schemes.hpp"
#include "solver/operators/collisions.hpp"
#include "solver/operators/fluxes.hpp"
#include "solver/operators/kicked_moments.hpp"
#include "solver/operators/sampled_kick.hpp"
#include "solver/operators/space_advection.hpp"
#include "solver/operators/velocity_advection.hpp"
#include "solver/operators/velocity_moments.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// One species' f, and the operators on it.
struct Species {
  Species(const Context& context, const VlasovConfig& case_config, std::size_t index, bool is_fluid)
      : config(case_config.species[index]),
        f(context, config.name, context.plan.tilings[index]),
        space(f, drift_scheme(case_config, index, is_fluid)),
        velocity(f, kick_scheme(case_config, config), config.charge / config.mass) {
    if (case_config.scheme.keeps_positive) clipper.emplace(f);
    if (case_config.is_magnetised()) fluxes.emplace(f, config.charge / config.mass);
    if (!config.collisions) return;
    collisions.emplace(f, config.collisions->kind,
                       over_space(case_config, config.collisions->frequency, Sign::not_negative));
  }

  /// What follows the kick of a row of tiles.
  VelocityAdvection::Then colliding(double time, double dt) {
    if (!collisions || dt == 0) return {};
    return [=, this](const TileRow& row) {
      collisions->submit(row, time, dt);
      if (clipper) (*clipper)(row);
    };
  }
  /// After f has changed, but for a drift or a kick.
  void forget_moments() {
    space.forget_moments();
    if (fluxes) fluxes->forget();
  }

  /// A stored f may have ripples.
  void clip() {
    if (clipper) std::ranges::for_each(f.rows(), std::ref(*clipper));
  }

  const SpeciesConfig& config;
  Distribution f;
  SpaceAdvection space;
  VelocityAdvection velocity;
  std::optional<Clipper> clipper;
  std::optional<Collisions> collisions;
  std::optional<Source> source;
  std::optional<Fluxes> fluxes;  ///< In a magnetic field.
  // For the outputs, once they are asked for.
  std::optional<SampledKick> sample;
  std::optional<KickedMoments> kicked_moments;
  std::map<bool, VelocityMoments> moments;  ///< By whether a preview's rows are summed.
  std::map<bool, std::deque<VelocityMoments>> higher_moments;  ///< The same, and then the entropy.
};

}  // namespace vlasta::inline models::vlasov_poisson
