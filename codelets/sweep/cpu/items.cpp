#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "codelets/reduction/moments_cpu.hpp"
#include "codelets/sweep/cpu/item_drift.hpp"
#include "codelets/sweep/cpu/line_block.hpp"
#include "codelets/sweep/cpu/long_rows.hpp"
#include "codelets/sweep/cpu/passes.hpp"
#include "codelets/sweep/irregular/block.hpp"
#include "codelets/sweep/irregular/pass.hpp"

namespace vlasta::inline codelets {
namespace {

template <class Real>
int items_to_fill_lanes(const Sweep& sweep) {
  return sweep.lines(0) >= lane_block_of<Real>
             ? 1
             : lane_block_of<Real> / std::gcd(lane_block_of<Real>, sweep.lines(0));
}

template <class Real>
int items_at_once(const Sweep& sweep) {
  return ItemDrift<Real>::suits(sweep) ? 1 : items_to_fill_lanes<Real>(sweep);
}

/// Takes a few items through all the axes and the moments while they are in the cache.
template <class Real>
class ItemSweep {
 public:
  /// The rows of `strip` are whole.
  ItemSweep(const Sweep& sweep, const StripOf<Real>& strip, const SweepSums& sums, Scratch scratch)
      : sweep_(sweep),
        strip_(strip),
        sums_(sums),
        table_(strip, sweep.axes[0].points, scratch),
        block_(sweep, scratch),
        drift_(sweep, strip, block_, scratch),
        irregular_(sweep, sums, scratch),
        forecast_(scratch),
        stencils_(*scratch.take<LaneStencils<Real>>(1)) {}

  Line<Real> rows_of(int item) const { return table_.line(0, sweep_.axes[0].points, item); }

  /// For what comes after the next `run`.
  Forecast<Real>& forecast() { return forecast_; }

  void run(Range items) {
    look_ahead();
    finish(items, 0);
  }

  /// An item and its opposite, between mirrors.
  void run_pair(std::array<int, 2> items) {
    look_ahead();
    irregular_.shift_pair(table_, items, block_.ahead);
    finish({items[0], items[0] + 1}, 1);
    if (items[1] != items[0]) finish({items[1], items[1] + 1}, 1);
  }

 private:
  void look_ahead() {
    const int passes = sweep_.swept.size() * block_.passes_a_line() + 2;
    block_.ahead =
        forecast_.take(sweep_.solves_splines() ? passes : std::max(sweep_.dimensions, 2));
  }

  void finish(Range items, int first_turn) {
    const StripWeights& weights = sweep_.irregular.weights;
    if (ItemDrift<Real>::suits(sweep_)) {
      drift_.shift(rows_of(items.begin), items.begin, weights.any() ? nullptr : sums_.moments);
      if (!weights.any()) return;
    } else {
      for (int turn = first_turn; turn < sweep_.swept.size(); ++turn)
        shift(sweep_.axis_at(turn), items);
    }
    if (sums_.moments != nullptr)
      add_moments(strip_, items, sweep_.displacement, sums_.moments, weights);
  }

  void shift(int axis, Range items) {
    if (sweep_.irregular.takes(axis))
      return irregular_.shift_items(axis, table_, items, block_.ahead);
    if (axis == 0) return shift_rows(items);
    for (int item = items.begin; item < items.end; ++item) shift_columns(axis, item);
  }

  bool counts_outflow(int axis, int first_point) const {
    return sums_.outflow != nullptr && sweep_.counts_outflow(axis, first_point);
  }

  void shift_rows(Range items) {
    const int lines = sweep_.lines(0);
    std::array<int, lane_block_of<Real>> owners{};
    for (int first = 0; first < items.size() * lines; first += lane_block_of<Real>) {
      const int lanes = std::min(lane_block_of<Real>, items.size() * lines - first);
      std::array<Real*, lane_block_of<Real>> rows{};
      bool same_owners = first > 0;
      for (int lane = 0, item = items.begin + first / lines, row = first % lines; lane < lanes;
           ++lane) {
        same_owners = std::exchange(owners[lane], item) == item && same_owners;
        rows[lane] = rows_of(0)[row] + item * strip_.item_step;
        if (++row == lines) row = 0, ++item;
      }
      if (sweep_.interpolates && !same_owners) {
        stencils_.assign(sweep_, 0, std::span(owners).first(lanes));
      }
      double lost[lane_block_of<Real>] = {};
      block_.shift_rows(0, std::span(rows).first(lanes), stencils_, lost);
      for (int lane = 0; sweep_.axes[0].spills() && lane < lanes; ++lane) {
        const int line = (first + lane) % lines;
        if (counts_outflow(0, sweep_.first_point_of_line(0, line))) {
          sums_.outflow[owners[lane]] += sweep_.irregular.line_weight(0, line) * lost[lane];
        }
      }
    }
  }

  void shift_columns(int axis, int item) {
    std::array<int, lane_block_of<Real>> owners{};
    owners.fill(item);
    if (sweep_.interpolates) stencils_.assign(sweep_, axis, owners);
    const int row_length = sweep_.axes[0].points;
    for (int line = 0; line < sweep_.lines(axis); line += row_length) {
      const int first_point = sweep_.first_point_of_line(axis, line);
      const Line<Real> nodes = table_.line(first_point, sweep_.stride(axis), item);
      for (int x = 0; x < row_length; x += lane_block_of<Real>) {
        const int lanes = std::min(lane_block_of<Real>, row_length - x);
        double lost[lane_block_of<Real>] = {};
        block_.shift_adjacent(axis, nodes.beside(x), lanes, stencils_, lost);
        if (counts_outflow(axis, first_point)) {
          for (int lane = 0; lane < lanes; ++lane)
            lost[lane] *= sweep_.irregular.line_weight(axis, line + x + lane);
          sums_.outflow[item] += std::accumulate(lost, lost + lanes, 0.0);
        }
      }
    }
  }

  const Sweep& sweep_;
  const StripOf<Real>& strip_;
  const SweepSums& sums_;
  PointTable<Real> table_;
  LineBlock<Real> block_;
  ItemDrift<Real> drift_;
  IrregularBlock irregular_;
  Forecast<Real> forecast_;
  LaneStencils<Real>& stencils_;
};

/// Copies items between a strip and an array that holds each in one piece.
template <bool Gathers, class Real>
void copy_items(const StripOf<Real>& strip, Range items, Real* whole, std::ptrdiff_t item_step) {
  for (int tile = 0; tile < strip.tiles; ++tile) {
    const int count = strip.first_point[tile + 1] - strip.first_point[tile];
    for (int item = items.begin; item < items.end; ++item) {
      Real* in_tile = strip.values[tile] + item * strip.item_step;
      Real* in_whole = whole + (item - items.begin) * item_step + strip.first_point[tile];
      std::copy_n(Gathers ? in_tile : in_whole, count, Gathers ? in_whole : in_tile);
    }
  }
}

template <class Real>
std::ptrdiff_t staged_item_step(const Sweep& sweep) {
  return std::ptrdiff_t{divide_up(sweep.points(), widest_vector<Real>) | 1} * widest_vector<Real>;
}

/// Where tiles cut the rows, each few items are first put together in scratch.
template <class Real>
void sweep_staged(const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums, Scratch scratch) {
  const int count = items_at_once<Real>(sweep);
  const std::ptrdiff_t step = staged_item_step<Real>(sweep);
  Real* staged = scratch.take<Real>(count * step);
  const StripOf<Real> whole{1, count, 1, step, {0, sweep.points()}, {staged}};
  Sweep moved = sweep;
  SweepSums moved_sums = sums;
  ItemSweep<Real> items(moved, whole, moved_sums, scratch);
  for (int first = 0; first < strip.batch; first += count) {
    const Range batch{first, std::min(first + count, strip.batch)};
    moved.displacement = sweep.displacement.from(first);
    moved.irregular = sweep.irregular.from(first);
    if (sums.walls != nullptr) moved_sums.walls = sums.walls + 2L * first;
    if (sums.outflow != nullptr) moved_sums.outflow = sums.outflow + first;
    copy_items<true>(strip, batch, staged, step);
    for (int item = batch.end; item < std::min(batch.end + count, strip.batch); ++item) {
      items.forecast().add({strip.values, 1, item * strip.item_step, 0}, strip.tiles,
                           strip.first_point[1]);
    }
    items.run({0, batch.size()});
    copy_items<false>(strip, batch, staged, step);
  }
}

template <class Real>
void sweep_pairs(ItemSweep<Real>& items, const Sweep& sweep, int batch) {
  const Reflection& reflection = sweep.irregular.mirrors->reflection;
  const auto items_of = [&](int pair) {
    const int first = reflection.first_of_pair(pair);
    return std::array{first, reflection.opposite(first)};
  };
  const int pairs = reflection.pairs_in(batch);
  for (int pair = 0; pair < pairs; ++pair) {
    for (const int item : items_of(std::min(pair + 1, pairs - 1)))
      items.forecast().add(items.rows_of(item), sweep.lines(0), sweep.axes[0].points);
    items.run_pair(items_of(pair));
  }
}

}  // namespace

template <class Real>
void sweep_items(Cpu& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums) {
  if (sums.moments != nullptr) clear_moments(sums.moments, strip.points());
  if (ItemDrift<Real>::suits(sweep) && drifts_long_rows(sweep))
    return drift_long_rows(sweep, strip, sums.moments, Scratch(device.scratch));
  const int row_length = sweep.axes[0].points;
  if (!strip.cuts_only_at_multiples_of(row_length)) {
    return sweep_staged(sweep, strip, sums, Scratch(device.scratch));
  }
  ItemSweep<Real> items(sweep, strip, sums, Scratch(device.scratch));
  if (shifts_in_pairs(sweep)) return sweep_pairs(items, sweep, strip.batch);
  const int count = items_at_once<Real>(sweep);
  for (int first = 0; first < strip.batch; first += count) {
    const int end = std::min(first + count, strip.batch);
    for (int item = end; item < std::min(end + count, strip.batch); ++item) {
      items.forecast().add(items.rows_of(item), sweep.lines(0), row_length);
    }
    items.run({first, end});
  }
}

template <class Real>
std::size_t items_scratch(const Sweep& sweep) {
  return doubles_for(items_to_fill_lanes<Real>(sweep) * staged_item_step<Real>(sweep),
                     precision_of<Real>) +
         PointTable<Real>::scratch_size(sweep.points()) + LineBlock<Real>::scratch_size(sweep) +
         ItemDrift<Real>::scratch_size(sweep) + IrregularBlock::scratch_size(sweep) +
         Forecast<Real>::scratch_size + sizeof(LaneStencils<Real>) / sizeof(double) +
         2 * Scratch::slack;
}

template void sweep_items(Cpu&, const Sweep&, const StripOf<double>&, SweepSums);
template std::size_t items_scratch<double>(const Sweep&);
template void sweep_items(Cpu&, const Sweep&, const StripOf<float>&, SweepSums);
template std::size_t items_scratch<float>(const Sweep&);

}  // namespace vlasta::inline codelets
