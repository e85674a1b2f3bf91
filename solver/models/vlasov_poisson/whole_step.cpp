#include "solver/models/vlasov_poisson/model.hpp"

namespace vlasta::inline models::vlasov_poisson {

// Views of f at a whole step, while its velocities lag by the outer kick.

void VlasovPoisson::visit_f(int species, const RowVisitor& visitor) {
  if (lagging_substep() == 0) return TaskModel::visit_f(species, visitor);
  Species& own = species_[species];
  own.velocity.preview(force_, composition_.outer_kick * substep(),
                       own.colliding(field_time_, substep() / 2), visitor);
}

const DistributedArray* VlasovPoisson::sample_f(int species, std::span<const int> points) {
  Species& own = species_[species];
  if (own.collisions || config_.scheme.splitting == Splitting::strang_xvx || points.empty() ||
      4 * std::ssize(points) > points_of(config_.space_axes))
    return nullptr;
  if (!own.sample) {
    own.sample.emplace(own.f, kick_scheme(config_, own.config), own.config.charge / own.config.mass,
                       points);
  }
  return &own.sample->kick(force_, composition_.outer_kick * lagging_substep());
}

LaterValues VlasovPoisson::fluid_sums(int species, bool at_whole_step) {
  Species& own = species_[species];
  const bool lags = at_whole_step && lagging_substep() != 0;
  // Collisions keep these moments.
  if (lags && !own.kicked_moments && KickedMoments::suit(own.f, kick_scheme(config_, own.config))) {
    own.kicked_moments.emplace(own.f, config_.scheme.interpolation,
                               own.config.charge / own.config.mass);
  }
  if (lags && own.kicked_moments)
    return own.kicked_moments->after_kick(force_, composition_.outer_kick * substep());
  if (!own.moments.contains(lags)) {
    own.moments.try_emplace(lags, own.f, fluid_weights(own.f.velocity_axes()),
                            lags ? context_.plan.row_grid() : own.f.grid());
  }
  VelocityMoments& moments = own.moments.at(lags);
  const RowVisitor adding{[&](const TileRow& row) { moments.add(row); }};
  lags ? visit_f(species, adding) : TaskModel::visit_f(species, adding);
  moments.reduce();
  return moments.sums().later();
}

std::array<LaterValues, 2> VlasovPoisson::higher_sums(int species) {
  const Distribution& f = species_[species].f;
  const bool lags = lagging_substep() != 0;
  std::deque<VelocityMoments>& sums = species_[species].higher_moments[lags];
  if (sums.empty()) {
    const RankGrid grid = lags ? context_.plan.row_grid() : f.grid();
    sums.emplace_back(f, higher_weights(f.velocity_axes()), grid);
    sums.emplace_back(f, volumes_of(f.velocity_axes()), grid, /*of_entropy=*/true);
  }
  visit_f(species, {[&](const TileRow& row) {
            for (VelocityMoments& some : sums) some.add(row);
          }});
  for (VelocityMoments& some : sums) some.reduce();
  return {sums[0].sums().later(), sums[1].sums().later()};
}

}  // namespace vlasta::inline models::vlasov_poisson
