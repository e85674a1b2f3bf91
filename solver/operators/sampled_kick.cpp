#include "solver/operators/sampled_kick.hpp"

#include "codelets/fill/gather.hpp"

namespace vlasta::inline operators {
namespace {

Tiling sample_tiling(const Distribution& f, int points) {
  const RunPlan& plan = f.context().plan;
  Tiling tiling = f.tiling();
  const int blocks = plan.gpu_workers > 0 ? 1 : divide_up(points, 2 * lane_block);
  tiling.fast_axes = {index_axis("sample", points)};
  tiling.fast = Partition::cut(std::array{points}, std::min(blocks, tiling.fast.blocks()),
                               plan.row_grid().fast);
  return tiling;
}

int force_components(const Distribution& f, const SweepScheme& scheme) {
  const auto axes = static_cast<int>(f.velocity_axes().size());
  return scheme.is_magnetised ? FieldArrays::count_for(axes) : axes;
}

SweepScheme without_spares(SweepScheme scheme) {
  scheme.uses_spares = false;
  return scheme;
}

}  // namespace

SampledKick::SampledKick(const Distribution& f, SweepScheme scheme, double charge_over_mass,
                         std::span<const int> points)
    : f_(f),
      points_(std::vector<double>(points.begin(), points.end())),
      sample_(f.context(), f.name() + " sample", sample_tiling(f, static_cast<int>(points.size()))),
      field_(
          f.context(), sample_.name(),
          Tiling::of_field(sample_.space_axes(), Partition::whole(static_cast<int>(points.size())),
                           force_components(f, scheme))),
      advection_(sample_, without_spares(std::move(scheme)), charge_over_mass) {}

const Distribution& SampledKick::kick(Force& force, double dt) {
  Runtime& runtime = f_.context().runtime;
  for (int column = f_.own_columns().begin; column < f_.own_columns().end; ++column) {
    const int velocities = f_.tiling().slow.block(column).size();
    runtime.submit(
        f_.column_options(column),
        CopyPoints{f_.tiling().column_shape(velocities), sample_.tiling().column_shape(velocities)},
        f_.column(column), points_, sample_.column(column));
  }
  if (dt == 0) return sample_;
  const auto shape_of = [&](const Distribution& of) {
    const int points = of.tiling().fast.points();
    return StripShape{{0, points}, field_.tiling().slow.points(), 1, points};
  };
  runtime.submit(field_.row_options(0), CopyPoints{shape_of(f_), shape_of(sample_)},
                 Buffers{&force.tile_at(0)}, points_, field_.column(0));
  Force sampled(field_);
  advection_.kick(sampled, dt);
  return sample_;
}

}  // namespace vlasta::inline operators
