#include "solver/operators/fluxes.hpp"

#include "codelets/reduction/currents.hpp"

namespace vlasta::inline operators {

namespace {

std::vector<double> flux_weights(std::span<const Axis> axes) {
  std::vector<double> weights = fluid_weights(axes);
  weights.resize(weights.size() - points_of(axes));
  for (const double cell = cell_volume(axes); double& weight : weights) weight *= cell;
  return weights;
}

}  // namespace

Fluxes::Fluxes(const Distribution& f, double charge_over_mass)
    : f_(f),
      charge_over_mass_(charge_over_mass),
      components_(static_cast<int>(f.velocity_axes().size())),
      moments_(f, flux_weights(f.velocity_axes())),
      volumes_(volumes_of(f.space_axes())),
      kick_sums_(std::size_t{kick_sum_count}) {
  const int points = f.tiling().fast.points();
  while (arrays_.size() < 2) arrays_.emplace_back((1UL + components_) * points);
  f.context().runtime.reserve_scratch(KickFluxes::scratch_size(points),
                                      KickFluxes::scratch_size(points));
}

Buffer& Fluxes::of_f() {
  if (std::exchange(are_known_, true)) return arrays_[turn_];
  for (const TileRow& row : f_.rows()) moments_.add(row);
  moments_.reduce();
  const Partition& space = f_.tiling().fast;
  f_.context().runtime.submit(f_.context().small_task(f_.name()),
                              JoinBlocks{space.edges_of({0, space.blocks()}), 1 + components_},
                              moments_.sums().column(0), next());
  return arrays_[turn_];
}

void Fluxes::kick(Buffer& field, const Buffers& drive, double first_part, double dt) {
  Buffer& before = of_f();
  const KickFluxes codelet{f_.tiling().fast.points(), components_, charge_over_mass_ * first_part,
                           charge_over_mass_ * dt};
  f_.context().runtime.submit(f_.context().small_task(f_.name(), 1), codelet, field, drive,
                              volumes_, before, next(), kick_sums_);
}

}  // namespace vlasta::inline operators
