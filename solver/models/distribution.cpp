#include "solver/models/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "codelets/fill/codelets.hpp"
#include "codelets/general/wall_sums.hpp"
#include "codelets/halo/routes.hpp"
#include "codelets/limiter/clip.hpp"
#include "solver/models/general_axes.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {

double strongest_on_any_rank(const World& world, std::span<const double> values) {
  double strongest = 0;
  for (const double value : values) strongest = std::fmax(strongest, std::abs(value));
  // Devices round differently, and doubles without a sign are ordered as their bits.
  return std::bit_cast<double>(world.max(std::bit_cast<std::int64_t>(strongest)));
}

Distribution::Distribution(Runtime& runtime, const RunPlan& plan, const Config& config,
                           const SpeciesConfig& species, const Tiling& tiling,
                           SweepMethod& drift_method)
    : runtime_(runtime),
      plan_(plan),
      config_(config),
      species_(species),
      tiling_(tiling),
      rank_(runtime.world().rank()),
      own_columns_(tiling_.slow.blocks_of(rank_)),
      own_rows_(plan.blocks_in_row(tiling_, rank_).empty() ? Range{}
                                                           : plan.kicked_rows(tiling_, rank_)),
      row_name_(species_.name + " space block"),
      column_name_(species_.name + " velocity block"),
      tiles_(
          tiling_, tiling_.fast.blocks(),
          [&](int row, int column) {
            return own_columns_.contains(column) || (!plan.uses_halos() && own_rows_.contains(row));
          },
          plan.fuse && plan.gpu_workers == 0 && plan.ranks == 1 && drifts_all_axes()),
      velocities_(coordinate_arrays(species_.velocity_axes)),
      sums_{make_sums(), make_sums()} {
  if (std::ranges::count(species_.velocity_axes, Boundary::open, &Axis::boundary) == 0)
    no_outflow_.emplace(std::vector{0.0});
  if (const auto weights = relative_weights(species_.velocity_axes); !weights.empty())
    weights_.emplace(weights);
  if (config.scheme.keeps_positive) {
    const std::size_t scratch = Clip::scratch_size(tiling_.fast.widest());
    runtime.reserve_scratch(scratch, scratch);
  }
  if (plan.tiles_travel) tiles_.pin();
  if (plan.has_spare_tiles) {
    runtime.reserve_spares(
        tiling_.tile_capacity(),
        std::max(tiling_.fast.blocks(), plan.blocks_in_row(tiling_, rank_).size()));
  }
  if (drift_method.plan->has_mirrors()) mirrors_.emplace(runtime, tiling, *drift_method.plan);
  for (int column = own_columns_.begin; column < own_columns_.end; ++column) {
    const StripShape shape{tiling_.fast.edges_of({0, tiling_.fast.blocks()}),
                           tiling_.slow.block(column).size(), 1, tiling_.stride(),
                           tiling_.precision};
    StripTiles strip{.shape = shape,
                     .own = tiles_.column(column),
                     .first_item = tiling_.slow.block(column).begin};
    if (mirrors_) mirrors_->connect(column, strip);
    columns_.emplace_back(runtime, drift_method, std::move(strip));
  }
  prepare_kicker(1);
}

Distribution::Sums Distribution::make_sums() {
  const int points = drifts_all_axes() ? tiling_.fast.points() : 0;
  const int totals = total_count + (config_.walls ? both_walls_sums : 0);
  return {
      {runtime_, own_columns_.size(), static_cast<std::size_t>(points + totals), points + minimum},
      {runtime_, own_rows_.size(), static_cast<std::size_t>(tiling_.fast.widest())}};
}

TaskOptions Distribution::row_options(int space_block) const {
  return {row_name_, space_block, 1, plan_.gpu_share.place(space_block, own_rows_)};
}

TaskOptions Distribution::column_options(int velocity_block) const {
  // The blocks at the ends of a slab go first, so that its edges travel while the others drift.
  const bool is_edge =
      velocity_block == own_columns_.begin || velocity_block + 1 == own_columns_.end;
  return {column_name_, velocity_block, plan_.uses_halos() && is_edge ? 2 : 1,
          plan_.gpu_share.place(velocity_block, own_columns_)};
}

std::vector<StateStrip> Distribution::own_strips() const {
  return strips_in(tiles_, tiling_, own_columns_, [&](int row) { return row_options(row); });
}

Rates Distribution::velocity_rates(int first_velocity) const {
  // A lone velocity serves every space axis, of which only the last is swept.
  const std::size_t axis_step = drifts_all_axes() ? tiling_.slow.points() : 0;
  return {static_cast<int>(config_.space_axes.size()), axis_step,
          static_cast<std::size_t>(first_velocity)};
}

void Distribution::submit_kick(Advection& row, int space_block, const Force& force, double dt,
                               Buffer& outflow) {
  const Force::Part part = force.on(space_block);
  const Rates rates{static_cast<int>(species_.velocity_axes.size()), part.axis_step,
                    part.first_item, kick_scales(species_, dt)};
  row.kick(row_options(space_block), rates, part.field, outflow);
}

void Distribution::release_from_gpu(int space_block, int velocity_block) {
  if (plan_.gpu_share.keeps(space_block, own_rows_) &&
      plan_.gpu_share.keeps(velocity_block, own_columns_)) {
    return;
  }
  tiles_.tile(space_block, velocity_block)->move_to_host();
}

void Distribution::drift(double dt) {
  for (int column = own_columns_.begin; mirrors_ && column < own_columns_.end; ++column)
    mirrors_->copy(column_options(column), column, tiles_.column(column));
  if (mirrors_) mirrors_->send();
  for (int column = own_columns_.begin; column < own_columns_.end; ++column) {
    Rates rates = velocity_rates(tiling_.slow.block(column).begin);
    rates.scale = drift_scales(config_.space_axes, dt);
    const TaskOptions options = column_options(column);
    const int own = column - own_columns_.begin;
    columns_[own].drift(options, rates, velocities_,
                        drifts_all_axes() ? &sums().moments.part(own) : nullptr);
    for (int row = 0; plan_.gpu_share.evicts(options.place) && row < tiling_.fast.blocks(); ++row) {
      release_from_gpu(row, column);
    }
  }
  if (drifts_all_axes()) sums().moments.submit({species_.name, -1, 2, plan_.small_tasks});
}

void Distribution::measure() {
  for (int column = own_columns_.begin; column < own_columns_.end; ++column) {
    const int own = column - own_columns_.begin;
    columns_[own].measure(column_options(column), velocity_rates(tiling_.slow.block(column).begin),
                          velocities_, sums().moments.part(own));
  }
  sums().moments.submit({species_.name, -1, 2, plan_.small_tasks});
}

void Distribution::prepare_kicker(int cells) {
  // Messages may still be on their way into the old halos.
  if (kicker_) runtime_.wait();
  kicker_ = std::make_unique<Kicker>();
  kicker_->cells = cells;
  const bool positive = config_.scheme.keeps_positive;
  // A limited spline looks one node further.
  if (positive && bands_of(config_.scheme.interpolation) > 0) ++cells;
  kicker_->exchange =
      KickExchange::make(runtime_, plan_, tiling_, swept_axes(species_.velocity_axes),
                         config_.scheme.interpolation, cells);
  kicker_->method.emplace(
      SweepPlan(config_.scheme.interpolation, kicker_->exchange->axes(), plan_.kernels, 0,
                tiling_.precision, general_kick(config_, species_), positive),
      plan_.fuse, plan_.has_spare_tiles);
  for (int row = own_rows_.begin; row < own_rows_.end; ++row) {
    kicker_->rows.emplace_back(
        runtime_, *kicker_->method,
        kicked_strip(row, tiles_.row(row, plan_.blocks_in_row(tiling_, rank_))));
  }
}

StripTiles Distribution::kicked_strip(int space_block, Buffers tiles) {
  StripTiles strip = kicker_->exchange->strip(space_block, std::move(tiles));
  strip.first_item = tiling_.fast.block(space_block).begin;
  return strip;
}

/// The halos depend on the field alone, not on earlier steps, so a resumed run rounds alike.
bool Distribution::widen_for(const Force& force, double dt) {
  if (!plan_.uses_halos()) return false;
  const double scale = kick_scales(species_, dt)[species_.velocity_axes.size() - 1];
  const int cells = HaloRoutes::cells_for(force.strongest() * std::abs(scale),
                                          species_.velocity_axes.back().points);
  if (cells == kicker_->cells) return false;
  prepare_kicker(cells);
  return true;
}

void Distribution::send_edges() {
  for (int row = 0; row < tiling_.fast.blocks(); ++row) {
    TaskOptions options = row_options(row);
    options.priority = 2;
    kicker_->exchange->send_edges(options, tiles_, row);
  }
}

void Distribution::finish_row(int space_block, const Force& force) {
  const Range in_row = plan_.blocks_in_row(tiling_, rank_);
  if (force.then)
    force.then(strip_of(tiling_, space_block, in_row, tiles_.row(space_block, in_row),
                        row_options(space_block)));
  if (!plan_.gpu_share.evicts(row_options(space_block).place)) return;
  for (int column = own_columns_.begin; column < own_columns_.end; ++column)
    release_from_gpu(space_block, column);
}

void Distribution::kick(const Force& force, double dt) {
  if (widen_for(force, dt)) send_edges();
  turn_ = 1 - turn_;
  for (int row = 0; row < tiling_.fast.blocks(); ++row)
    kicker_->exchange->bring(tiles_, row, tiles_, row);
  for (int row = own_rows_.begin; row < own_rows_.end; ++row) {
    const int own = row - own_rows_.begin;
    submit_kick(kicker_->rows[own], row, force, dt, sums().outflow.part(own));
    if (plan_.gpu_workers > 0) finish_row(row, force);
  }
  // Phased tiles would put a fence before each task that follows one on the same row.
  for (int row = own_rows_.begin; plan_.gpu_workers == 0 && row < own_rows_.end; ++row)
    finish_row(row, force);
  for (int row = 0; row < tiling_.fast.blocks(); ++row) kicker_->exchange->send_back(tiles_, row);
  if (!no_outflow_ && drifts_all_axes())
    sums().outflow.submit({species_.name, -1, 0, plan_.small_tasks});
}

void Distribution::clip(const StateStrip& row) {
  runtime_.submit(row.options, Clip{row.shape, row.first_row}, row.tiles, velocity_weights());
}

void Distribution::visit(const Force& force, double dt, const StateVisitor& visitor) {
  const std::vector<StateStrip> own = own_strips();
  if (dt == 0) {
    for (const StateStrip& strip : own) {
      if (!strip.tiles.empty() && visitor.wants(strip.columns())) visitor.use(strip);
    }
    return;
  }
  widen_for(force, dt);
  const int slots = plan_.rows_copied_at_once(tiling_);
  const Range in_row = plan_.blocks_in_row(tiling_, rank_);
  if (!copies_)
    copies_.emplace(tiling_, slots, [&](int, int column) { return in_row.contains(column); });
  struct Copy {
    Copy(StateStrip copied, Runtime& runtime, SweepMethod& method, StripTiles strip)
        : row(std::move(copied)),
          outflow(strip.shape.batch),
          advection(runtime, method, std::move(strip)) {}

    StateStrip row;
    Buffer outflow;
    Advection advection;
  };
  std::deque<std::unique_ptr<Copy>> under_way;
  const auto use_oldest = [&] {
    if (under_way.front()) visitor.use(under_way.front()->row);
    under_way.pop_front();
  };
  // In each round, every rank kicks one of its rows.
  const int kickers = plan_.uses_halos() ? 1 : plan_.ranks;
  for (int round = 0; round < tiling_.fast.blocks(); ++round) {
    if (std::ssize(under_way) == slots) use_oldest();
    std::unique_ptr<Copy>& copy = under_way.emplace_back();
    for (int kicker = 0; kicker < kickers; ++kicker) {
      const int row = tiling_.fast.blocks_of(kicker).begin + round;
      if (!tiling_.fast.blocks_of(kicker).contains(row) || !visitor.wants(tiling_.fast.block(row)))
        continue;
      const TaskOptions options = row_options(row);
      kicker_->exchange->send_edges(options, tiles_, row);
      kicker_->exchange->bring(tiles_, row, *copies_, round % slots);
      if (!own_rows_.contains(row)) continue;
      if (!own_columns_.empty()) {
        runtime_.submit(options, CopyTiles{own[row].shape.bytes() / sizeof(double)}, own[row].tiles,
                        copies_->row(round % slots, own_columns_));
      }
      const Buffers tiles = copies_->row(round % slots, in_row);
      copy = std::make_unique<Copy>(strip_of(tiling_, row, in_row, tiles, options), runtime_,
                                    *kicker_->method, kicked_strip(row, tiles));
      submit_kick(copy->advection, row, force, dt, copy->outflow);
      if (force.then) force.then(copy->row);
    }
  }
  while (!under_way.empty()) use_oldest();
}

}  // namespace vlasta
