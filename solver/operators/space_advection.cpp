#include "solver/operators/space_advection.hpp"

#include "codelets/irregular/wall_sums.hpp"
#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {
namespace {

int first_drifting_axis(const Distribution& f) {
  return static_cast<int>(
      std::max<std::ptrdiff_t>(std::ssize(f.space_axes()) - std::ssize(f.velocity_axes()), 0));
}

std::vector<SweptAxis> drift_axes(const Distribution& f) {
  std::vector<SweptAxis> axes = swept_axes(f.space_axes());
  for (int axis = 0; axis < first_drifting_axis(f); ++axis)
    axes[axis] = whole_axis(axes[axis].points, true);
  return axes;
}

SweepScheme in_stored_order(const Tiling& tiling, SweepScheme scheme) {
  for (std::vector<double>* table : {&scheme.irregular.item_weights, &scheme.irregular.inflow})
    *table = tiling.in_stored_order(*table);
  return scheme;
}

}  // namespace

SpaceAdvection::SpaceAdvection(const Distribution& f, const SweepScheme& scheme)
    : f_(f),
      method_(f, in_stored_order(f.tiling(), scheme), drift_axes(f), first_drifting_axis(f)),
      velocities_(f.tiling().in_stored_order(coordinate_arrays(f.velocity_axes()))) {
  const Tiling& tiling = f.tiling();
  if (method_.has_spares)
    method_.runtime.reserve_spares(tiling.tile_capacity(), tiling.fast.blocks());
  if (method_.plan->has_mirrors()) reflection_.emplace(f, *method_.plan);
  for (int column = f.own_columns().begin; column < f.own_columns().end; ++column) {
    const Range velocities = tiling.slow.block(column);
    columns_.emplace_back(method_,
                          RowWithHalos{.shape = tiling.column_shape(velocities.size()),
                                       .own = f.column(column),
                                       .first_item = velocities.begin},
                          reflection_ ? reflection_->seen_by(column) : MirrorImages{});
  }
  const int points = tiling.fast.points();
  const int totals = total_count + (method_.plan->has_walls() ? both_walls_sums : 0);
  while (drifts_all_axes() && moments_.size() < 2) {
    moments_.emplace_back(f.context(), f.name(),
                          Tiling::of_field(f.space_axes(), Partition::whole(points), 1, totals),
                          f.grid(), f.own_columns().size(), points + minimum);
  }
}

Rates SpaceAdvection::rates_of(int column) const {
  // A lone velocity serves every space axis, of which only the last is swept.
  const std::size_t axis_step = drifts_all_axes() ? f_.tiling().slow.points() : 0;
  // Velocities beyond the space axes count only in the moments.
  return {static_cast<int>(std::max(f_.space_axes().size(), f_.velocity_axes().size())), axis_step,
          static_cast<std::size_t>(f_.tiling().slow.block(column).begin)};
}

Reduction& SpaceAdvection::next_moments() {
  has_moments_ = true;
  return moments_.at(turn_ = 1 - turn_);
}

void SpaceAdvection::drift(double dt, VelocityMoments* asked) {
  if (reflection_) reflection_->update();
  Reduction* sums = drifts_all_axes() ? &next_moments() : nullptr;
  const Range own = f_.own_columns();
  for (int column = own.begin; column < own.end; ++column) {
    Rates rates = rates_of(column);
    rates.scale = shift_scales(f_.space_axes(), dt);
    TaskOptions options = f_.column_options(column);
    // The blocks next to other ranks go first, so that their halos travel while the rest drifts.
    if (f_.context().plan.uses_halos && (column == own.begin || column + 1 == own.end)) {
      const Range all{0, f_.tiling().slow.blocks()};
      if (all.contains(column == own.begin ? column - 1 : column + 1) ||
          f_.velocity_axes().back().boundary == Boundary::periodic)
        options.priority = 2;
    }
    columns_[column - own.begin].drift(options, rates, velocities_,
                                       sums != nullptr ? &sums->term(column - own.begin) : nullptr);
    f_.release(options, f_.own_rows(), {column, column + 1});
  }
  if (sums != nullptr) sums->reduce();
  if (asked == nullptr) return;
  for (const TileRow& row : f_.rows()) asked->add(row);
  asked->reduce();
}

void SpaceAdvection::measure(const SourcePass* source) {
  Reduction& sums = next_moments();
  for (int own = 0; own < std::ssize(columns_); ++own) {
    const int column = f_.own_columns().begin + own;
    columns_[own].measure(f_.column_options(column), rates_of(column), velocities_, sums.term(own),
                          source);
  }
  sums.reduce();
}

Buffer& SpaceAdvection::moments() {
  if (!has_moments_) measure(nullptr);
  return *moments_[turn_].sum().tile();
}

}  // namespace vlasta::inline operators
