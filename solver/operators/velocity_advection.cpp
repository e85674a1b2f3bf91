#include "solver/operators/velocity_advection.hpp"

#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {

namespace {

/// The nodes of an uneven axis that a rank has between its halos.
LineShape part_of(LineShape whole, Range nodes) {
  const std::vector<double> all = std::exchange(whole.nodes, {});
  for (int node = nodes.begin; node < nodes.end; ++node)
    whole.nodes.push_back(all[node] - all[nodes.begin]);
  whole.is_cut = {nodes.begin > 0, nodes.end < whole.points};
  whole.points = nodes.size();
  return whole;
}

/// Uneven splines have no common sum for what lies beyond a halo, so it reaches until they forget.
int nodes_reached(const LineShape& shape, Interpolation scheme, int cells) {
  double finest = shape.points;
  for (int node = 1; node < shape.points; ++node)
    finest = std::min(finest, shape.node(node) - shape.node(node - 1));
  return static_cast<int>(std::min<double>(std::ceil(cells / finest), shape.points)) +
         spline_reach(bands_of(scheme)) * 5 / 4;
}

}  // namespace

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
  for (int first = last_axis_, end = last_axis_ + 1; first >= 0; --first) {
    if (first == 0 || is_cut(first - 1))
      passes_.push_back(make_pass({first, std::exchange(end, first)}, 1));
  }
  if (passes_[0]->method && passes_[0]->method->has_spares)
    f.context().runtime.reserve_spares(f.tiling().tile_capacity(), rows_.own_columns().size());
}

bool VelocityAdvection::is_cut(int axis) const {
  const Tiling& tiling = f_.tiling();
  return f_.context().plan.uses_halos &&
         tiling.ranks_along(axis, tiling.slow.owners().begin).size() > 1;
}

auto VelocityAdvection::make_pass(Range axes, int cells) -> std::unique_ptr<Pass> {
  auto pass = std::make_unique<Pass>();
  pass->axes = axes;
  pass->cells = cells;
  if (rows_.own_rows().empty()) return pass;
  const int last = axes.end - 1;
  const bool is_whole = axes.size() == last_axis_ + 1;
  SweepScheme scheme = scheme_;
  scheme.uses_spares = scheme.uses_spares && is_whole;
  pass->swept = swept_axes(std::span(f_.velocity_axes()).first(axes.end));
  if (!is_whole || is_cut(last)) {
    const Box box = f_.tiling().box_of(f_.context().rank());
    for (int axis = 0; axis < axes.begin; ++axis)
      pass->swept[axis] = whole_axis(box.nodes[axis].size(), true);
    if (std::optional<LineShape>& uneven = scheme.irregular.shapes[last]; is_cut(last) && uneven) {
      // The narrowest stencil, whose halo is plain copies.
      pass->halo.emplace(f_, last, Interpolation::lagrange3,
                         nodes_reached(*uneven, scheme.interpolation, cells));
      const int first = box.nodes[last].begin - pass->halo->axis().kept.begin;
      uneven = part_of(*uneven, {first, first + pass->halo->axis().points});
    } else if (is_cut(last)) {
      // A limited spline looks one node further.
      const bool looks_further = scheme.keeps_positive && bands_of(scheme.interpolation) > 0;
      pass->halo.emplace(f_, last, scheme.interpolation, cells + (looks_further ? 1 : 0));
    }
    if (pass->halo) pass->swept[last] = pass->halo->axis();
  }
  if (!is_whole || pass->halo) {
    if (scheme.is_magnetised)
      throw std::logic_error("ranks cut the velocities of a kick in a magnetic field");
    scheme.moved_axes = max_group_axes;
  }
  pass->method.emplace(f_, scheme, pass->swept, axes.begin);
  for (int row = rows_.own_rows().begin; is_whole && row < rows_.own_rows().end; ++row)
    pass->rows.try_emplace(row, *pass->method, with_halos(*pass, rows_, row));
  return pass;
}

/// The halos depend on the field alone, not on earlier steps, so a resumed run rounds alike.
void VelocityAdvection::widen_for(std::unique_ptr<Pass>& pass, Force& force, double dt) {
  const int axis = pass->axes.end - 1;
  if (!is_cut(axis)) return;
  const int cells = force.halo_cells({axis, axis + 1},
                                     shift_scales(f_.velocity_axes(), charge_over_mass_ * dt)[axis],
                                     f_.velocity_axes()[axis].points);
  if (cells == pass->cells) return;
  // Messages may still be on their way into the old halos.
  f_.context().runtime.wait();
  if (pass == passes_[0]) halos_are_sent_ = false;
  pass = make_pass(pass->axes, cells);
}

void VelocityAdvection::widen_for(Force& force, double dt) {
  for (std::unique_ptr<Pass>& pass : passes_) widen_for(pass, force, dt);
}

RowWithHalos VelocityAdvection::with_halos(const Pass& pass, const DistributedArray& array,
                                           int row) {
  if (pass.halo) return pass.halo->around(array, row);
  TileRow whole = array.row(row);
  return {.shape = whole.shape, .own = std::move(whole.tiles), .first_item = whole.first_column};
}

Rates VelocityAdvection::rates_of(const Force& force, int row, double dt) const {
  Rates rates = force.rates_at(f_.tiling().fast.block(row).begin, last_axis_ + 1);
  rates.scale = shift_scales(f_.velocity_axes(), charge_over_mass_ * dt);
  return rates;
}

void VelocityAdvection::submit(Pass& pass, const DistributedArray& array, int row, Force& force,
                               double dt, Buffer& outflow) {
  Buffer& field = force.tile_at(f_.tiling().fast.block(row).begin);
  const Rates rates = rates_of(force, row, dt);
  if (passes_.size() > 1) {
    RowWithHalos tiles = with_halos(pass, array, row);
    tiles.shape = array.row(row).shape;
    return kick_parts(*pass.method, tiles, &pass == passes_[0].get(), array.row_options(row), rates,
                      field, outflow);
  }
  std::map<int, StripSweep>& sweeps = &array == &rows_ ? pass.rows : pass.previews;
  if (!sweeps.contains(row)) sweeps.try_emplace(row, *pass.method, with_halos(pass, array, row));
  sweeps.at(row).kick(array.row_options(row), rates, field, outflow);
}

void VelocityAdvection::send_halos() {
  if (!passes_[0]->halo || std::exchange(halos_are_sent_, true)) return;
  for (int row = 0; row < f_.tiling().fast.blocks(); ++row) passes_[0]->halo->exchange(f_, row);
}

void VelocityAdvection::kick_rows(const std::function<void(Pass&, int, Buffer&)>& sweep,
                                  const Then& then) {
  const bool transposes = rows_.grid().fast > 1;
  halos_are_sent_ = outflow_is_summed_ = false;
  turn_ = 1 - turn_;
  if (transposes) redistribute(f_, rows_);
  const Range own = rows_.own_rows();
  for (int row = own.begin; row < own.end; ++row) {
    for (const std::unique_ptr<Pass>& pass : passes_) {
      if (pass != passes_[0]) pass->halo->exchange(f_, row);
      sweep(*pass, row, outflows_[turn_].term(row - own.begin));
    }
    if (then) then(rows_.row(row));
    rows_.release(rows_.row_options(row), {row, row + 1}, rows_.own_columns());
  }
  if (transposes) redistribute(rows_, f_);
}

void VelocityAdvection::kick(Force& force, double dt, const Then& then) {
  send_halos();
  widen_for(force, dt);
  send_halos();
  kick_rows(
      [&](Pass& pass, int row, Buffer& outflow) { submit(pass, rows_, row, force, dt, outflow); },
      then);
}

void VelocityAdvection::kick_by(
    Force& bound, double dt,
    const std::function<void(SweepMethod&, const TileRow&, const RowWithHalos&)>& sweep) {
  send_halos();
  widen_for(bound, dt);
  send_halos();
  kick_rows([&](Pass& pass, int row,
                Buffer&) { sweep(*pass.method, rows_.row(row), with_halos(pass, rows_, row)); },
            {});
}

Buffer& VelocityAdvection::outflow() {
  const bool spills = std::ranges::count(f_.velocity_axes(), Boundary::open, &Axis::boundary) > 0;
  if (!std::exchange(outflow_is_summed_, true) && spills) outflows_[turn_].reduce(0);
  return *outflows_[turn_].sum().tile();
}

void VelocityAdvection::preview(Force& force, double dt, const Then& then,
                                const RowVisitor& visitor) {
  widen_for(force, dt);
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
      redistribute(f_, *copies_, {}, Range{row, row + 1});
      if (copies_->own_rows().contains(row)) own = row;
    }
    if (!own) continue;
    const TileRow copy = copies_->row(*own);
    // An unfused sweep holds a transposed copy, so only a few of those are kept.
    if (!f_.context().plan.fuse) passes_[0]->previews.erase(*own - slots);
    for (const std::unique_ptr<Pass>& pass : passes_) {
      if (pass->halo) pass->halo->exchange(*copies_, *own);
      submit(*pass, *copies_, *own, force, dt, copies_outflows_[round % slots]);
    }
    if (then) then(copy);
    visitor.use(copy);
  }
  if (!f_.context().plan.fuse) passes_[0]->previews.clear();
}

}  // namespace vlasta::inline operators
