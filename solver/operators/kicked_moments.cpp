#include "solver/operators/kicked_moments.hpp"

#include "codelets/fill/codelets.hpp"
#include "codelets/reduction/velocity_moments.hpp"
#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {
namespace {

std::vector<double> powers_of(const Axis& axis) {
  std::vector<double> powers(axis.points, 1);
  for (int at = 0; at < (power_count - 1) * axis.points; ++at)
    powers.push_back(powers[at] * axis.node(at % axis.points));
  return powers;
}

int choices_of_powers(std::size_t axes) { return static_cast<int>(std::pow(power_count, axes)); }

/// Picks 1 and each velocity, and adds up their squares.
std::vector<double> fluid_sums(std::span<const double> all, std::size_t axes) {
  const std::size_t points = all.size() / choices_of_powers(axes);
  std::vector<double> sums((axes + 2) * points);
  std::copy_n(all.begin(), points, sums.begin());
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const std::size_t step = choices_of_powers(axis) * points;
    std::copy_n(&all[step], points, &sums[(1 + axis) * points]);
    for (std::size_t at = 0; at < points; ++at)
      sums[(1 + axes) * points + at] += all[2 * step + at];
  }
  return sums;
}

}  // namespace

bool KickedMoments::suit(const Distribution& f, const SweepScheme& scheme) {
  const Partition& slow = f.tiling().slow;
  const std::vector<Axis>& axes = f.velocity_axes();
  const int ranks = slow.owners().size();
  int weights = 0;
  for (const Axis& axis : axes) {
    if (!axis.weights.empty() || axis.points < power_count) return false;
    weights += power_count * axis.points;
  }
  for (int block = 0; f.tiling().slow_ranks.empty() && block < slow.blocks(); ++block) {
    const bool begins_rank = block == slow.blocks_of(slow.owner(block)).begin;
    const int unit = begins_rank ? slow.points() / axes.back().points : axes[0].points;
    if (slow.block(block).begin % unit != 0) return false;
  }
  const auto is_irregular = [](const auto& shape) { return shape.has_value(); };
  return f.context().plan.fuse && !scheme.keeps_positive && !scheme.is_magnetised &&
         std::ranges::none_of(scheme.irregular.shapes, is_irregular) &&
         2 * weights <= slow.points() / ranks;
}

KickedMoments::AxisWeights::AxisWeights(const Distribution& f, const Axis& axis,
                                        Interpolation interpolation)
    : powers(powers_of(axis)),
      shifted(f.context(), {f.name() + " weights", ""},
              {f.space_axes(),
               {axis, index_axis("power", power_count)},
               f.tiling().fast,
               Partition::whole(power_count * axis.points)},
              {}),
      method(shifted, {interpolation, false, {}, false}, swept_axes({&axis, 1})) {}

KickedMoments::KickedMoments(const Distribution& f, Interpolation interpolation,
                             double charge_over_mass)
    : f_(f),
      charge_over_mass_(charge_over_mass),
      ones_(std::vector<double>(f.tiling().fast.widest(), 1)),
      sums_(f.context(), f.name(),
            Tiling::of_field(f.space_axes(), f.tiling().fast,
                             choices_of_powers(f.velocity_axes().size())),
            f.grid(), f.own_columns().empty() ? 0 : 1) {
  for (const Axis& axis : f.velocity_axes()) axes_.emplace_back(f, axis, interpolation);
  while (std::ssize(outflows_) < f.own_rows().size()) outflows_.emplace_back(ones_.size());
}

LaterValues KickedMoments::after_kick(Force& force, double dt) {
  Runtime& runtime = f_.context().runtime;
  const std::vector<Axis>& axes = f_.velocity_axes();
  const auto scales = shift_scales(axes, -charge_over_mass_ * dt);
  for (int index = f_.own_rows().begin; index < f_.own_rows().end; ++index) {
    const TileRow row = f_.row(index);
    Buffers weights;
    for (int axis = 0; AxisWeights & along : axes_) {
      const TileRow shifted = along.shifted.row(index);
      runtime.submit(row.options, FillProduct{shifted.shape}, along.powers, ones_, shifted.tiles);
      const Rates all = force.rates_at(row.first_column, 1);
      kick_parts(along.method, {shifted.shape, shifted.tiles}, true, row.options,
                 {1, 0, all.first_item + axis * all.axis_step, {scales[axis]}},
                 force.tile_at(row.first_column), outflows_[index]);
      weights.push_back(shifted.tiles[0]);
      ++axis;
    }
    const SumWithLineWeights summing{row.shape, f_.tiling().box_of(f_.context().rank()),
                                     axes_[0].shifted.tiling().stride()};
    runtime.reserve_scratch(summing.scratch_size(), summing.scratch_size());
    runtime.submit(row.options, summing, row.tiles, weights, sums_.term(0, index));
  }
  sums_.reduce(0);
  return [all = sums_.sum().later(), count = axes.size()] { return fluid_sums(all(), count); };
}

}  // namespace vlasta::inline operators
