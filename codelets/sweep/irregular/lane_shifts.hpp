#pragma once

#include <algorithm>

#include "codelets/common/simd.hpp"
#include "codelets/irregular/crossing.hpp"
#include "codelets/irregular/damping.hpp"
#include "codelets/irregular/losses.hpp"
#include "codelets/sweep/cpu/lookahead.hpp"
#include "codelets/sweep/irregular/pass.hpp"

namespace vlasta::inline codelets {

/// The lines of a block, which holds `lane_block` doubles a node, all at once.
template <class Vector>
struct AllLanes {
  using Value = Pack<Vector, lane_block / lanes_of<Vector>>;
  static constexpr int burst = 2;
  double* block;
  Lookahead<double> ahead = {};

  double* at(int node) const { return block + std::ptrdiff_t{node} * lane_block; }
  Value get(int node) const { return Value::load_from(at(node)); }
  void set(int node, const Value& value) const { value.store_to(at(node)); }
  void after_burst() { ahead.cover(burst * lane_block); }
  static Value filled_with(double value) {
    return Value::each([&](int) { return broadcast<Vector>(value); });
  }
};

struct OneLane {
  const double* first;

  double get(int node) const { return first[std::ptrdiff_t{node} * lane_block]; }
  static double filled_with(double value) { return value; }
};

/// The results of one lane, or of a vector of them, wherever their nodes lie.
template <class Value>
struct Results {
  const IrregularAxis& axis;
  double* const* nodes;
  int lane;

  Value get(int node) const { return load<Value>(nodes[node] + lane); }
  void set(int node, const Value& value) const { store(nodes[node] + lane, value); }
  double weight(int node) const { return axis.weight(axis.kept.begin + node); }
};

/// The shifts of the lines of a block along an irregular axis. Vectors take the nodes that all of
/// them reach, if their feet lie close together, and the rest goes lane by lane.
template <int Taps, bool Uneven>
class LaneShifts {
 public:
  void assign(const IrregularPass& pass, const int (&items)[lane_block]) {
    if (is_assigned_ && std::ranges::equal(items, items_)) return;
    if (!is_assigned_) still_ = Shift<Taps, Uneven>::of(pass.axis, 0, 0);
    is_assigned_ = true;
    for (int lane = 0; lane < lane_block; ++lane) {
      items_[lane] = items[lane];
      shifts_[lane] = lane > 0 && items[lane] == items[lane - 1]
                          ? shifts_[lane - 1]
                          : Shift<Taps, Uneven>::of(pass.axis, pass.cells(items[lane]),
                                                    pass.inflow_of(items[lane]));
      cells_[lane] = shifts_[lane].cells;
      inflows_[lane] = shifts_[lane].inflow;
    }
    const auto [least, most] = std::ranges::minmax_element(cells_);
    lowest_ = static_cast<int>(least - cells_);
    highest_ = static_cast<int>(most - cells_);
    if (!Uneven) widen_stencils();
  }

  /// Node i of the axis goes to `target[i]`.
  template <class Vector>
  void interpolate(const IrregularAxis& axis, AllLanes<Vector>& lines,
                   double* const* target) const {
    Range common = shifts_[lowest_].reached.overlap(shifts_[highest_].reached);
    if (common.empty() || (!Uneven && width_ > widest)) common = {axis.kept.end, axis.kept.end};
    target -= axis.kept.begin;
    if constexpr (!Uneven) {
      in_batches<4>(common.size(), [&]<int Count>(int first) {
        apply_wide<Count>(lines, common.begin + first, target);
      });
    } else {
      int cells[2] = {common.begin, common.begin};
      for (int node = common.begin; node < common.end; ++node, ++cells[0], ++cells[1]) {
        spline_beside(axis, lines, axis.node(node), cells).store_to(target[node]);
        lines.ahead.cover(lane_block);
      }
    }
    interpolate_singly(axis, lines.block, {axis.kept.begin, common.begin}, target);
    interpolate_singly(axis, lines.block, {common.end, axis.kept.end}, target);
  }

  /// At a mirror, `opposites` are the values that the opposite lines had on it.
  template <class Vector>
  void lose_to_wall(const IrregularAxis& axis, const AllLanes<Vector>& lines, int side,
                    const double* opposites, double* lost) const {
    if (items_[0] == items_[lane_block - 1]) {
      const auto opposite = AllLanes<Vector>::Value::load_from(opposites);
      return lost_to_wall(axis, shifts_[0], still_, lines, side, opposite).store_to(lost);
    }
    for (int lane = 0; lane < lane_block; ++lane) {
      lost[lane] = lost_to_wall(axis, shifts_[lane], still_, OneLane{lines.block + lane}, side,
                                opposites[lane]);
    }
  }

  /// After `interpolate`, on the first `lanes` lines. Between walls, turns what `lose_to_wall` gave
  /// into what they count.
  template <class Vector>
  void correct(const IrregularPass& pass, const double* block,
               const double (&opposites)[2][lane_block], double* const* target, int lanes,
               double (&lost)[2][lane_block]) const {
    const IrregularAxis& axis = pass.axis;
    const int points = axis.kept.size();
    Crossing crossings[lane_block][2];
    for (int lane = 0; axis.has_walls() && lane < lanes; ++lane) {
      for (const int side : {0, 1}) {
        crossings[lane][side] =
            find_crossing(axis, shifts_[lane], still_, OneLane{block + lane}, side,
                          opposites[side][lane], lost[side][lane], pass.positive);
        return_excess(Results<double>{axis, target, lane}, points, side, crossings[lane][side]);
      }
    }
    double least[lane_block] = {};
    for (int lane = 0; lane < lanes; lane += lanes_of<Vector>) {
      const Results<Vector> results{axis, target, lane};
      damp(axis, results);
      if (pass.positive) store(least + lane, settle_dips(results, points));
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const int downstream = 1 - shifts_[lane].upstream();
      if (least[lane] < 0) {
        keep_positive(axis, Results<double>{axis, target, lane}, {0, points}, downstream,
                      crossings[lane][downstream]);
      }
      for (int side = 0; axis.has_walls() && side < 2; ++side)
        lost[side][lane] = crossings[lane][side].counted;
    }
  }

  template <class Vector>
  void lose_beyond(const IrregularAxis& axis, const AllLanes<Vector>& lines, double* lost) const {
    if (cells_[highest_] - cells_[lowest_] > axis.points) {
      for (int lane = 0; lane < lane_block; ++lane)
        lost[lane] = lost_beyond<Taps>(axis, OneLane{lines.block + lane}, cells_[lane]);
      return;
    }
    sum_beyond(axis, cells_[lowest_], cells_[highest_], [&](double position) {
      int cells[2] = {position < 0 ? -1 : axis.points, position < 0 ? -1 : axis.points};
      const auto values = spline_beside(axis, lines, position, cells);
      return decltype(values)::each([&](int part) {
        const Vector feet = position + load<Vector>(cells_ + part * lanes_of<Vector>);
        return feet > axis.node(-1) && feet < axis.node(axis.points) ? values.part[part] : Vector{};
      });
    }).store_to(lost);
  }

 private:
  static constexpr int widest = 48;
  static constexpr int most_cells = 8;

  /// Returns the least value that is left, or zero.
  template <class Vector>
  static Vector settle_dips(const Results<Vector>& results, int points) {
    Vector largest{};
    Vector least{};
    for (int node = 0; node < points; ++node) {
      largest = larger(largest, results.get(node));
      least = smaller(least, results.get(node));
    }
    bool dips = false;
    for (int lane = 0; lane < lanes_of<Vector>; ++lane) dips = dips || least[lane] < 0;
    least = Vector{};
    for (int round = 0; dips && round < dip_rounds; ++round) {
      for (int node = round; node < points; node += dip_rounds)
        least = smaller(least, settle_dip(results, points, results.axis.periodic(), node, largest));
    }
    return least;
  }

  template <class Vector>
  void damp(const IrregularAxis& axis, const Results<Vector>& results) const {
    if constexpr (Taps <= 6) {
      const double* own = cells_ + results.lane;
      if (std::none_of(own, own + lanes_of<Vector>,
                       [&](double cells) { return std::abs(cells) < axis.damped_below; }))
        return;
      const auto cells = load<Vector>(own);
      damp_shortest_waves<Taps>(axis, results, {0, axis.kept.size()}, larger(cells, -cells));
    }
  }

  /// One stencil that covers those of all lanes.
  void widen_stencils() {
    const int first = shifts_[lowest_].constant.offset;
    width_ = Taps + shifts_[highest_].constant.offset - first;
    if (width_ > widest) return;
    std::fill_n(weights_, width_ * lane_block, 0.0);
    for (int lane = 0; lane < lane_block; ++lane) {
      const Stencil<Taps>& own = shifts_[lane].constant;
      for (int tap = 0; tap < Taps; ++tap)
        weights_[(own.offset - first + tap) * lane_block + lane] = own.weight[tap];
    }
  }

  template <int Count, class Vector>
  void apply_wide(AllLanes<Vector>& lines, int first, double* const* target) const {
    const double* source = lines.at(first + shifts_[lowest_].constant.offset);
    for (int lane = 0; lane < lane_block; lane += lanes_of<Vector>) {
      Vector sums[Count] = {};
      const auto add = [&](std::ptrdiff_t tap) {
        const auto weight = load<Vector>(weights_ + tap * lane_block + lane);
        VLASTA_UNROLL
        for (int node = 0; node < Count; ++node)
          sums[node] += weight * load<Vector>(source + (node + tap) * lane_block + lane);
      };
      VLASTA_UNROLL
      for (int tap = 0; tap < Taps; ++tap) add(tap);
      for (int tap = Taps; tap < width_; ++tap) add(tap);
      VLASTA_UNROLL
      for (int node = 0; node < Count; ++node) store(target[first + node] + lane, sums[node]);
    }
    lines.ahead.cover(Count * lane_block);
  }

  /// Each lane's spline at `position` plus its shift. `cells` are those of the outermost feet, as
  /// for `spline_at`.
  template <class Vector>
  auto spline_beside(const IrregularAxis& axis, const AllLanes<Vector>& lines, double position,
                     int (&cells)[2]) const {
    using Value = typename AllLanes<Vector>::Value;
    position += axis.turn_for(position + cells_[lowest_]);
    cells[0] = axis.locate(position + cells_[lowest_], cells[0]);
    cells[1] = axis.locate(position + cells_[highest_], cells[1]);
    if (cells[1] - cells[0] >= most_cells || axis.turn_for(position + cells_[highest_]) != 0) {
      double values[lane_block];
      for (int lane = 0, cell = cells[0]; lane < lane_block; ++lane) {
        const double foot = position + cells_[lane];
        values[lane] =
            spline_at<Taps>(axis, OneLane{lines.block + lane}, foot + axis.turn_for(foot), cell);
      }
      return Value::load_from(values);
    }
    Value values{};
    for (int cell = cells[0]; cell <= cells[1]; ++cell) {
      const Piece<Taps> piece = axis.piece<Taps>(cell);
      values = Value::each([&](int part) {
        const int lane = part * lanes_of<Vector>;
        const Vector feet = position + load<Vector>(cells_ + lane);
        const Vector value = piece.weights_at(feet).apply(
            [&](int tap) { return load<Vector>(lines.at(cell - (Taps / 2 - 1) + tap) + lane); });
        if (cell == cells[0]) return value;
        return feet >= piece.entry[Piece<Taps>::start] ? value : values.part[part];
      });
    }
    return values;
  }

  void interpolate_singly(const IrregularAxis& axis, const double* block, Range nodes,
                          double* const* target) const {
    const Range any{shifts_[highest_].reached.begin, shifts_[lowest_].reached.end};
    for (int node = nodes.begin, cell = node; node < nodes.end; ++node) {
      std::copy_n(inflows_, lane_block, target[node]);
      for (int lane = 0; any.contains(node) && lane < lane_block; ++lane)
        target[node][lane] = shifts_[lane].value_at(axis, OneLane{block + lane}, node, cell);
    }
  }

  alignas(64) double cells_[lane_block];
  alignas(64) double inflows_[lane_block];
  alignas(64) double weights_[widest * lane_block];
  int items_[lane_block];
  Shift<Taps, Uneven> shifts_[lane_block];
  Shift<Taps, Uneven> still_;
  int lowest_;
  int highest_;
  int width_;
  bool is_assigned_ = false;
};

}  // namespace vlasta::inline codelets
