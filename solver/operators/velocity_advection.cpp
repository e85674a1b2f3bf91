#include "solver/operators/velocity_advection.hpp"

#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {

VelocityAdvection::VelocityAdvection(const Distribution& f, SweepScheme scheme,
                                     double charge_over_mass)
    : f_(f),
      scheme_(std::move(scheme)),
      charge_over_mass_(charge_over_mass),
      last_axis_(static_cast<int>(f.velocity_axes().size()) - 1),
      rows_(f.on(f.context().plan.row_grid())) {
  while (outflows_.size() < 2) {
    outflows_.emplace_back(f.context(), f.name(), Tiling::of_values(f.tiling().fast.widest()),
                           f.grid(), rows_.own_rows().size());
  }
  prepare(1);
  if (reach_->method->has_spares)
    f.context().runtime.reserve_spares(f.tiling().tile_capacity(), rows_.own_columns().size());
}

void VelocityAdvection::prepare(int cells) {
  // Messages may still be on their way into the old halos.
  if (reach_) f_.context().runtime.wait();
  halos_are_sent_ = false;
  reach_ = std::make_unique<Reach>();
  reach_->cells = cells;
  reach_->axes = swept_axes(f_.velocity_axes());
  if (f_.context().plan.uses_halos) {
    // A limited spline looks one node further.
    const bool looks_further = scheme_.keeps_positive && bands_of(scheme_.interpolation) > 0;
    reach_->halo.emplace(f_, scheme_.interpolation, cells + (looks_further ? 1 : 0));
    if (!f_.own_columns().empty()) reach_->axes.back() = reach_->halo->axis();
  }
  reach_->method.emplace(f_, scheme_, reach_->axes);
  for (int row = rows_.own_rows().begin; row < rows_.own_rows().end; ++row)
    reach_->rows.emplace_back(*reach_->method, with_halos(rows_, row));
}

/// The halos depend on the field alone, not on earlier steps, so a resumed run rounds alike.
void VelocityAdvection::widen_for(Force& force, Range components, double dt) {
  if (!reach_->halo) return;
  const double scale = shift_scales(f_.velocity_axes(), charge_over_mass_ * dt)[last_axis_];
  const int cells = HaloRoutes::cells_for(force.largest(components) * std::abs(scale),
                                          f_.velocity_axes().back().points);
  if (cells != reach_->cells) prepare(cells);
}

RowWithHalos VelocityAdvection::with_halos(const DistributedArray& array, int row) const {
  if (reach_->halo) return reach_->halo->around(array, row);
  TileRow whole = array.row(row);
  return {.shape = whole.shape, .own = std::move(whole.tiles), .first_item = whole.first_column};
}

Rates VelocityAdvection::rates_of(const Force& force, int row, double dt) const {
  Rates rates = force.rates_at(f_.tiling().fast.block(row).begin, last_axis_ + 1);
  rates.scale = shift_scales(f_.velocity_axes(), charge_over_mass_ * dt);
  return rates;
}

void VelocityAdvection::send_halos() {
  if (!reach_->halo || std::exchange(halos_are_sent_, true)) return;
  for (int row = 0; row < f_.tiling().fast.blocks(); ++row) reach_->halo->exchange(f_, row);
}

void VelocityAdvection::kick_rows(const std::function<void(int, Buffer&)>& submit,
                                  const Then& then) {
  const bool transposes = rows_.grid().fast > 1;
  halos_are_sent_ = outflow_is_summed_ = false;
  turn_ = 1 - turn_;
  if (transposes) redistribute(f_, rows_);
  const Range own = rows_.own_rows();
  for (int row = own.begin; row < own.end; ++row) {
    submit(row, outflows_[turn_].term(row - own.begin));
    if (then) then(rows_.row(row));
    rows_.release(rows_.row_options(row), {row, row + 1}, rows_.own_columns());
  }
  if (transposes) redistribute(rows_, f_);
}

void VelocityAdvection::kick(Force& force, double dt, const Then& then) {
  send_halos();
  widen_for(force, {last_axis_, last_axis_ + 1}, dt);
  send_halos();
  const auto submit = [&](int row, Buffer& outflow) {
    reach_->rows[row - rows_.own_rows().begin].kick(
        rows_.row_options(row), rates_of(force, row, dt),
        force.tile_at(f_.tiling().fast.block(row).begin), outflow);
  };
  kick_rows(submit, then);
}

void VelocityAdvection::kick_along(int axis, Force& force, double dt) {
  const std::span<const Axis> axes = f_.velocity_axes();
  const bool is_last = axis == last_axis_;
  if (is_last) {
    widen_for(force, {0, f_.tiling().slow.points() / axes[axis].points}, dt);
    send_halos();
  }
  const SweepScheme scheme{scheme_.interpolation, scheme_.keeps_positive, {}, false};
  SweepMethod& method =
      reach_->along_axes.try_emplace(axis, f_, scheme, std::span(&reach_->axes[axis], 1))
          .first->second;
  const auto submit = [&](int row, Buffer& outflow) {
    const TileRow own = rows_.row(row);
    Rates rates = rates_of(force, row, dt);
    rates.dimensions = 1;
    rates.scale[0] = rates.scale[axis];
    if (!is_last) rates.first_item += own.first_row / axes[axis].points * rates.axis_step;
    kick_lines(method, is_last ? with_halos(rows_, row) : RowWithHalos{own.shape, own.tiles},
               static_cast<int>(points_of(axes.first(axis))), own.options, rates,
               force.tile_at(own.first_column), outflow);
  };
  kick_rows(submit, {});
}

Buffer& VelocityAdvection::outflow() {
  const bool spills = std::ranges::count(f_.velocity_axes(), Boundary::open, &Axis::boundary) > 0;
  if (!std::exchange(outflow_is_summed_, true) && spills) outflows_[turn_].reduce(0);
  return *outflows_[turn_].sum().tile();
}

void VelocityAdvection::preview(Force& force, double dt, const Then& then,
                                const RowVisitor& visitor) {
  widen_for(force, {last_axis_, last_axis_ + 1}, dt);
  const Partition& space = f_.tiling().fast;
  const int kickers = rows_.grid().fast;
  const int rounds = divide_up(space.blocks(), kickers);
  const int slots = std::min(rounds, std::max(2, rounds / 8));
  if (!copies_) copies_ = rows_.blank({Storage::tiles, slots});
  while (std::ssize(copies_outflows_) < slots) copies_outflows_.emplace_back(space.widest());
  // In each round, every rank kicks one of its rows.
  for (int round = 0; round < space.blocks(); ++round) {
    std::optional<int> own;
    for (int kicker = 0; kicker < kickers; ++kicker) {
      const int row = space.blocks_of(kicker).begin + round;
      if (!space.blocks_of(kicker).contains(row) || !visitor.wants(space.block(row))) continue;
      if (reach_->halo) reach_->halo->exchange(f_, row);
      redistribute(f_, *copies_, {}, Range{row, row + 1});
      if (copies_->own_rows().contains(row)) own = row;
    }
    if (!own) continue;
    const TileRow copy = copies_->row(*own);
    // An unfused sweep holds a transposed copy, so only a few of those are kept.
    if (!reach_->method->fused) reach_->previews.erase(*own - slots);
    reach_->previews.try_emplace(*own, *reach_->method, with_halos(*copies_, *own))
        .first->second.kick(copy.options, rates_of(force, *own, dt),
                            force.tile_at(copy.first_column), copies_outflows_[round % slots]);
    if (then) then(copy);
    visitor.use(copy);
  }
  if (!reach_->method->fused) reach_->previews.clear();
}

}  // namespace vlasta::inline operators
