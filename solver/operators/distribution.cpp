#include "solver/operators/distribution.hpp"

#include "codelets/fill/codelets.hpp"
#include "codelets/limiter/clip.hpp"

namespace vlasta::inline operators {

namespace {

RankGrid grid_of(const RunPlan& plan, const Tiling& tiling) {
  RankGrid grid = plan.column_grid();
  if (plan.uses_halos) grid.holders = tiling.slow.owners();
  return grid;
}

}  // namespace

Distribution::Distribution(const Context& context, const std::string& name, const Tiling& tiling,
                           Storage storage)
    : DistributedArray(context, {name + " space block", name + " velocity block"}, tiling,
                       grid_of(context.plan, tiling), storage),
      name_(name) {}

void Distribution::fill_product(std::span<const double> of_space,
                                std::span<const double> of_velocity) const {
  Buffer density(of_space);
  Buffer velocity(tiling().in_stored_order({of_velocity.begin(), of_velocity.end()}));
  for (const TileRow& row : rows()) {
    context().runtime.submit(row.options, FillProduct{row.shape, row.first_row, row.first_column},
                             velocity, density, row.tiles);
  }
}

Clipper::Clipper(const Distribution& f)
    : f_(f),
      sums_(f.context(), f.name(), Tiling::of_field(f.space_axes(), f.tiling().fast, 2),
            {1, f.grid().slow, {}, f.tiling().slow.owners()}, 1) {
  if (const auto weights = relative_weights(f.velocity_axes()); !weights.empty())
    weights_.emplace(f.tiling().in_stored_order(weights));
  const std::size_t scratch = Clip::scratch_size(f.tiling().fast.widest());
  f.context().runtime.reserve_scratch(scratch, scratch);
}

void Clipper::operator()(const TileRow& row) {
  Runtime& runtime = f_.context().runtime;
  const Clip clip{row.shape, row.first_row};
  if (f_.has_all_velocities(row))
    return runtime.submit(row.options, clip, row.tiles, one_or_none(weights_));
  const int index = f_.tiling().fast.block_holding(row.first_column);
  runtime.submit(row.options, ClipAndSum{clip}, row.tiles, one_or_none(weights_),
                 sums_.term(0, index));
  runtime.submit(row.options, ShrinkBySums{clip}, row.tiles, sums_.reduce_row(index));
}

}  // namespace vlasta::inline operators
