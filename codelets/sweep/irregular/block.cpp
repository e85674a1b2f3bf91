#include "codelets/sweep/irregular/block.hpp"

#include <bit>
#include <type_traits>
#include <variant>

#include "codelets/irregular/ends.hpp"
#include "codelets/spline/solve.hpp"
#include "codelets/sweep/irregular/lane_shifts.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int margin = max_taps / 2;

template <class Value>
Value* node_in(Value* block, int node) {
  return block + std::ptrdiff_t{node} * lane_block;
}

template <class Value>
auto nodes_of(Value* block) {
  return [block](int node) { return node_in(block, node); };
}

/// `from(r)` and `to(c)` are the rows of a matrix and of its transpose.
template <class From, class To>
void transpose_paced(int rows, int columns, const From& from, const To& to,
                     Lookahead<double>& shared) {
  with_simd([=, &shared]<class Vector>() {
    Lookahead<double> ahead = shared;
    transpose_rectangle<Vector>(rows, columns, from, to,
                                [&] { ahead.cover(lanes_of<Vector> * lanes_of<Vector>); });
    shared = ahead;
  });
}

template <class From, class To>
void copy_nodes(int nodes, int lanes, const From& from, const To& to, Lookahead<double>& shared) {
  for (int node = 0; lanes < lane_block && node < nodes; ++node)
    std::copy_n(from(node), lanes, to(node));
  if (lanes < lane_block) return;
  with_simd([=, &shared]<class Vector>() {
    Lookahead<double> ahead = shared;
    for (int node = 0; node < nodes; ++node) {
      AllLanes<Vector>::Value::load_from(from(node)).store_to(to(node));
      ahead.cover(lane_block);
    }
    shared = ahead;
  });
}

template <int Bands>
void solve_lines(const IrregularAxis& axis, double* block, Lookahead<double>& ahead) {
  with_simd([&, block]<class Vector>() {
    const SplineFactors factors = axis.spline;
    AllLanes<Vector> lines{block, ahead};
    for (const int side : {0, 1}) impose_end<Bands>(axis, lines, side);
    SplineSolver<Bands, AllLanes<Vector>>(factors, lines).solve();
    ahead = lines.ahead;
  });
}

int longest_held(const Sweep& sweep) {
  return sweep.irregular.has_walls ? std::min(sweep.axes[0].points, Mirrors::longest_in_pairs) : 0;
}

}  // namespace

struct IrregularBlock::AxisState {
  IrregularPass pass;
  std::variant<std::monostate, LaneShifts<4, true>, LaneShifts<6, true>, LaneShifts<4, false>,
               LaneShifts<6, false>, LaneShifts<8, false>, LaneShifts<max_taps, false>>
      shifts;
};

/// Up to `lane_block` lines, with their items in rising order. The last fills the other lanes.
struct IrregularBlock::Lines {
  int count = 0;
  int items[lane_block] = {};
  int lines[lane_block] = {};

  void add(int item, int line) {
    items[count] = item;
    lines[count++] = line;
  }
  const Lines& filled() {
    std::fill(items + count, items + lane_block, items[count - 1]);
    return *this;
  }
};

std::size_t IrregularBlock::scratch_size(const Sweep& sweep) {
  const std::size_t nodes = std::max(longest_irregular_line(sweep), lane_block);
  if (!sweep.irregular.takes_any()) return 0;
  return (3 * nodes + 2UL * margin + 2UL * longest_held(sweep)) * lane_block + 2 * nodes +
         max_group_axes * sizeof(AxisState) / sizeof(double) + 7 * Scratch::slack;
}

IrregularBlock::IrregularBlock(const Sweep& sweep, const SweepSums& sums, Scratch& scratch)
    : sweep_(sweep), sums_(sums) {
  if (!sweep.irregular.takes_any()) return;
  const int nodes = std::max(longest_irregular_line(sweep), lane_block);
  states_ = scratch.take<AxisState>(max_group_axes);
  coefficients_ = node_in(scratch.take((nodes + 2UL * margin) * lane_block), margin);
  // The edges behind both mirrors pass through it too.
  shifted_ = scratch.take(2UL * nodes * lane_block);
  edges_ = shifted_;
  for (double*& held : held_) held = scratch.take(std::size_t{lane_block} * longest_held(sweep));
  shifted_nodes_ = scratch.take<double*>(nodes);
  addresses_ = scratch.take<void*>(nodes);
  for (int node = 0; node < nodes; ++node) shifted_nodes_[node] = node_in(shifted_, node);
  forget_items();
}

void IrregularBlock::forget_items() {
  for (int axis = 0; axis < max_group_axes; ++axis) {
    if (sweep_.irregular.takes(axis))
      new (states_ + axis) AxisState{IrregularPass::of(sweep_, axis), {}};
  }
}

template <class Real>
void IrregularBlock::shift_items(int axis, const PointTable<Real>& points, Range items,
                                 Lookahead<Real>& ahead) {
  // Fetching ahead is the same work for any kind of value.
  ahead_ = std::bit_cast<Lookahead<double>>(ahead);
  if (states_[axis].pass.first_item != sweep_.irregular.first_item) forget_items();
  const int row_length = sweep_.axes[0].points;
  const int count = sweep_.lines(axis);
  Lines lines;
  Real* rows[lane_block];
  for (int item = items.begin; item < items.end; ++item) {
    const Line<Real> own_rows = points.line(0, row_length, item);
    for (int line = 0; line < count; ++line) {
      if (axis == 0) rows[lines.count] = own_rows[line];
      lines.add(item, line);
      const bool is_last =
          axis == 0 ? line + 1 == count && item + 1 == items.end : (line + 1) % row_length == 0;
      if (lines.count < lane_block && !is_last) continue;
      if (axis == 0) {
        shift_rows(axis, lines.filled(), rows);
      } else {
        const int first_point = sweep_.first_point_of_line(axis, lines.lines[0]);
        shift_adjacent(axis, lines.filled(), points.line(first_point, sweep_.stride(axis), item));
      }
      lines.count = 0;
    }
  }
  ahead = std::bit_cast<Lookahead<Real>>(ahead_);
}

template <class Real>
void IrregularBlock::shift_pair(const PointTable<Real>& points, std::array<int, 2> items,
                                Lookahead<Real>& ahead) {
  ahead_ = std::bit_cast<Lookahead<double>>(ahead);
  const Range kept = states_[0].pass.axis.kept;
  for (int first = 0; first < sweep_.lines(0); first += lane_block) {
    const int count = std::min(lane_block, sweep_.lines(0) - first);
    const auto rows_of = [&](int member) {
      return [rows = points.line(0, kept.size(), items[member]).from(first)](int lane) {
        return rows[lane];
      };
    };
    for (const int member : {0, 1})
      transpose_paced(count, kept.size(), rows_of(member), nodes_of(held_[member]), ahead_);
    for (int member = 0; member < (items[0] == items[1] ? 1 : 2); ++member) {
      Lines lines;
      while (lines.count < count) lines.add(items[member], first + lines.count);
      copy_nodes(kept.size(), lane_block, nodes_of(held_[member]),
                 nodes_of(node_in(coefficients_, kept.begin)), ahead_);
      unfold(0, held_[1 - member]);
      const double* results = process(0, lines.filled(), shifted_nodes_);
      transpose_paced(kept.size(), count, nodes_of(results), rows_of(member), ahead_);
    }
  }
  ahead = std::bit_cast<Lookahead<Real>>(ahead_);
}

template <class Real>
void IrregularBlock::shift_panel(int axis, int line, const Line<Real>& nodes, Range items,
                                 Lookahead<Real>& ahead) {
  ahead_ = std::bit_cast<Lookahead<double>>(ahead);
  for (int first = items.begin; first < items.end; first += lane_block) {
    Lines lines;
    for (int item = first; item < std::min(first + lane_block, items.end); ++item)
      lines.add(item, line);
    shift_adjacent(axis, lines.filled(), nodes.beside(first - items.begin));
  }
  ahead = std::bit_cast<Lookahead<Real>>(ahead_);
}

template <class Real>
void IrregularBlock::shift_rows(int axis, const Lines& lines, Real* const* rows) {
  const Range kept = states_[axis].pass.axis.kept;
  const auto row = [rows](int lane) { return rows[lane]; };
  transpose_paced(lines.count, kept.size(), row, nodes_of(node_in(coefficients_, kept.begin)),
                  ahead_);
  if (states_[axis].pass.axis.has_mirrors()) {
    load_edges<Real>(axis, lines);
    unfold(axis, shifted_);
  }
  const double* results = process(axis, lines, shifted_nodes_);
  transpose_paced(kept.size(), lines.count, nodes_of(results), row, ahead_);
}

template <class Real>
void IrregularBlock::shift_adjacent(int axis, const Lines& lines, const Line<Real>& nodes) {
  const int count = states_[axis].pass.axis.points;
  nodes.list(count, static_cast<Real**>(addresses_));
  const auto own = [list = static_cast<Real**>(addresses_)](int node) { return list[node]; };
  copy_nodes(count, lines.count, own, nodes_of(coefficients_), ahead_);
  if (std::is_same_v<Real, double> && lines.count == lane_block && sweep_.interpolates) {
    process(axis, lines, static_cast<double**>(addresses_));
  } else {
    copy_nodes(count, lines.count, nodes_of(process(axis, lines, shifted_nodes_)), own, ahead_);
  }
}

/// Leaves the edges of the opposite lines in `shifted_`.
template <class Real>
void IrregularBlock::load_edges(int axis, const Lines& lines) {
  const IrregularPass& pass = states_[axis].pass;
  const EdgeLayout& layout = pass.mirrors.layout;
  const Real* edges[lane_block];
  for (int lane = 0; lane < lines.count; ++lane)
    edges[lane] = pass.opposite_of<Real>(lines.items[lane], lines.lines[lane]);
  transpose_paced(
      lines.count, layout.sides * layout.depth, [&](int lane) { return edges[lane]; },
      nodes_of(shifted_), ahead_);
}

void IrregularBlock::unfold(int index, double* edges) {
  edges_ = edges;
  with_simd([&]<class Vector>() {
    const IrregularAxis axis = states_[index].pass.axis;
    const EdgeLayout layout = states_[index].pass.mirrors.layout;
    const AllLanes<Vector> opposite{edges};
    AllLanes<Vector> own{coefficients_};
    for (const int side : {0, 1})
      join_at_mirror(axis, own, side, opposite.get(layout.slot(side, 0)));
    for (const int side : {0, 1}) {
      for (int distance = 1; distance <= nodes_behind(axis, side); ++distance) {
        const Image image = Image::at(axis, side, distance);
        own.set(axis.from_wall(side, -distance),
                image.is_own ? own.get(axis.from_wall(side, image.depth))
                             : opposite.get(layout.slot(side, image.depth)));
      }
    }
  });
}

const double* IrregularBlock::process(int axis, const Lines& lines, double* const* target) {
  const IrregularPass& pass = states_[axis].pass;
  if (pass.solves) {
    (pass.axis.spline.bands == 1 ? solve_lines<1> : solve_lines<2>)(pass.axis, coefficients_,
                                                                    ahead_);
  }
  if (!pass.interpolates) return coefficients_;
  with_shift_kind(pass.axis,
                  [&]<int Taps, bool Uneven>() { interpolate<Taps, Uneven>(axis, lines, target); });
  return shifted_;
}

template <int Taps, bool Uneven>
void IrregularBlock::interpolate(int index, const Lines& lines, double* const* target) {
  AxisState& state = states_[index];
  if (state.shifts.index() == 0) state.shifts.emplace<LaneShifts<Taps, Uneven>>();
  auto& shifts = std::get<LaneShifts<Taps, Uneven>>(state.shifts);
  shifts.assign(state.pass, lines.items);
  double* counted = state.pass.axis.has_walls() ? sums_.walls : sums_.outflow;
  const int sides = state.pass.axis.has_walls() ? 2 : 1;
  double lost[2][lane_block] = {};
  with_simd([&]<class Vector>() {
    const IrregularAxis axis = state.pass.axis;
    AllLanes<Vector> block{coefficients_, ahead_};
    for (int ghost = 0; ghost < Taps; ++ghost) fill_ghost(axis, block, ghost % 2, 1 + ghost / 2);
    // The results may take the place of the edges.
    double on_mirrors[2][lane_block];
    for (int side = 0; axis.has_walls() && side < 2; ++side) {
      std::copy_n(node_in(edges_, state.pass.mirrors.layout.slot(side, 0)), lane_block,
                  on_mirrors[side]);
      shifts.lose_to_wall(axis, block, side, on_mirrors[side], lost[side]);
    }
    if constexpr (Uneven) {
      if (counted != nullptr && axis.ends[0] == LineEnd::open)
        shifts.lose_beyond(axis, block, lost[0]);
    }
    shifts.interpolate(axis, block, target);
    ahead_ = block.ahead;
    if (state.pass.corrects())
      shifts.template correct<Vector>(state.pass, coefficients_, on_mirrors, target, lines.count,
                                      lost);
  });
  for (int lane = 0; counted != nullptr && lane < lines.count; ++lane) {
    const int line = lines.lines[lane];
    if (sides == 1 && !sweep_.counts_outflow(index, sweep_.first_point_of_line(index, line)))
      continue;
    for (int side = 0; side < sides; ++side) {
      counted[std::ptrdiff_t{sides} * lines.items[lane] + side] +=
          sweep_.irregular.line_weight(index, line) * lost[side][lane];
    }
  }
}

template void IrregularBlock::shift_items(int, const PointTable<double>&, Range,
                                          Lookahead<double>&);
template void IrregularBlock::shift_pair(const PointTable<double>&, std::array<int, 2>,
                                         Lookahead<double>&);
template void IrregularBlock::shift_pair(const PointTable<float>&, std::array<int, 2>,
                                         Lookahead<float>&);
template void IrregularBlock::shift_panel(int, int, const Line<double>&, Range, Lookahead<double>&);
template void IrregularBlock::shift_items(int, const PointTable<float>&, Range, Lookahead<float>&);
template void IrregularBlock::shift_panel(int, int, const Line<float>&, Range, Lookahead<float>&);

}  // namespace vlasta::inline codelets
