#include "codelets/sweep/cpu/line_block.hpp"

#include <algorithm>
#include <cstring>

#include "codelets/common/simd.hpp"
#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cpu/positive_lanes.hpp"

namespace vlasta::inline codelets {
namespace {

/// Ghost nodes on each side: past them an open line is zero under every tap.
constexpr int margin = spline_reach(max_bands) + max_taps + 1;

template <class Real>
void gather(Real* const* from, int nodes, Real* block, Lookahead<Real>& shared) {
  with_simd<Real>([=, &shared]<class Vector>() {
    Lookahead<Real> ahead = shared;
    for (int node = 0; node < nodes; ++node) {
      Lanes<Vector>::load_from(from[node]).store_to(node_of(block, node));
      ahead.cover(lane_block_of<Real>);
    }
    shared = ahead;
  });
}

/// Copies between contiguous rows and the lanes of a block.
template <bool ToBlock, class Real>
void transpose_rows(std::span<Real* const> rows, int nodes, Real* block, Lookahead<Real>& shared) {
  with_simd<Real>([=, &shared]<class Vector>() {
    Lookahead<Real> ahead = shared;
    const int lanes = static_cast<int>(rows.size());
    const auto row = [rows](int lane) { return rows[lane]; };
    const auto node = [block](int index) { return node_of(block, index); };
    const auto pace = [&] { ahead.cover(lanes_of<Vector> * lanes_of<Vector>); };
    if constexpr (ToBlock) {
      transpose_rectangle<Vector>(lanes, nodes, row, node, pace);
    } else {
      transpose_rectangle<Vector>(nodes, lanes, node, row, pace);
    }
    shared = ahead;
  });
}

/// Reads `sources` if it gathers, and otherwise the block that it writes.
template <class Vector, bool Gathers>
struct BlockLine {
  using Real = ScalarOf<Vector>;
  static constexpr int burst = 2;
  Real* const* sources;
  Real* block;
  std::ptrdiff_t pitch;
  Lookahead<Real> ahead;

  Lanes<Vector> get(int node) const {
    return Lanes<Vector>::load_from(Gathers ? sources[node] : block + node * pitch);
  }
  void set(int node, const Lanes<Vector>& value) const { value.store_to(block + node * pitch); }
  void after_burst() { ahead.cover(burst * lane_block_of<Real>); }
};

template <int Bands, bool Gathers, class Real>
void solve_block(const SplineFactors& shared_factors, Real* const* sources, Real* block,
                 std::ptrdiff_t pitch, Lookahead<Real>& ahead) {
  with_simd<Real>([=, &shared_factors, &ahead]<class Vector>() {
    const SplineFactors factors = shared_factors;
    BlockLine<Vector, Gathers> values{sources, block, pitch, ahead};
    SplineSolver<Bands, decltype(values)>(factors, values).eliminate({0, factors.band_rows});
    for (int node = factors.band_rows; node < factors.points; ++node)
      values.set(node, values.get(node));
    BlockLine<Vector, false> eliminated{nullptr, block, pitch, values.ahead};
    SplineSolver<Bands, decltype(eliminated)>(factors, eliminated).finish();
    ahead = eliminated.ahead;
  });
}

template <class Real>
void clear(Real* const* line, Range nodes) {
  for (int node = nodes.begin; node < nodes.end; ++node)
    std::fill_n(line[node], lane_block_of<Real>, Real{});
}

/// Copies `count` nodes of one lane, from node `first` on, into another block.
template <class Real>
void line_up(const SweptAxis& axis, const Real* lane, int first, int count, Real* to) {
  if (axis.periodic) first = wrap(first, axis.points);
  if (first >= -margin && first + count <= axis.points + margin) {
    VLASTA_UNROLL
    for (int node = 0; node < count; ++node) *node_of(to, node) = *node_of(lane, first + node);
    return;
  }
  for (int node = 0; node < count; ++node) {
    const int from = axis.periodic ? wrap(first + node, axis.points) : first + node;
    *node_of(to, node) = from >= -margin && from < axis.points + margin ? *node_of(lane, from) : 0;
  }
}

/// Node i of `target` comes from nodes i, i + 1, ... of the block `source`.
template <int Taps, int Unroll, class Real>
void apply_group(const LaneGroup<Real>& group, const Real* source, Real* const* target, int nodes,
                 bool accumulate, Lookahead<Real>& shared) {
  with_simd<Real>([=, &group, &shared]<class Vector>() {
    Lookahead<Real> ahead = shared;
    in_batches<Unroll>(nodes, [&]<int Count>(int first) {
      group.template apply<Taps, Count, Vector>(
          [&](int node) { return node_of(source, first + node); },
          [&](int node) { return target[first + node]; }, accumulate);
      ahead.cover(Count * lane_block_of<Real>);
    });
    shared = ahead;
  });
}

}  // namespace

template <class Real>
void extend_block(const SweptAxis& axis, const LaneGroup<Real>& group, Range nodes, Real* block,
                  double* outflow) {
  with_simd<Real>([&]<class Vector>() {
    const auto line =
        extend(axis, [block](int node) { return Lanes<Vector>::load_from(node_of(block, node)); });
    for (const Range ghosts : {Range{nodes.begin, 0}, Range{axis.points, nodes.end}}) {
      for (int node = ghosts.begin; node < ghosts.end; ++node) {
        line(node).store_to(node_of(block, node));
      }
    }
    if (outflow == nullptr) return;
    const auto weight = [&](int tap) { return Lanes<Vector>::load_from(group.weight[tap]); };
    Real lost[lane_block_of<Real>];
    line.outflow(group.offset, group.taps, weight).store_to(lost);
    add_scaled(1, lost, outflow, lane_block_of<Real>);
  });
}

template <class Real>
std::size_t LineBlock<Real>::scratch_size(const Sweep& sweep) {
  const std::size_t nodes = sweep.longest_axis();
  return 2 * (nodes + margin) * lane_block + nodes + 3 * Scratch::slack;
}

template <class Real>
LineBlock<Real>::LineBlock(const Sweep& sweep, Scratch& scratch) : sweep_(sweep) {
  const std::size_t nodes = sweep.longest_axis();
  coefficients_ = node_of(scratch.take<Real>((nodes + 2UL * margin) * lane_block_of<Real>), margin);
  shifted_ = scratch.take<Real>(nodes * lane_block_of<Real>);
  nodes_ = scratch.take<Real*>(nodes);
}

template <class Real>
void LineBlock<Real>::shift_adjacent(int axis, const Line<Real>& first, int lanes,
                                     const LaneStencils<Real>& stencils, double* outflow) {
  if (lanes == lane_block_of<Real> && sweep_.interpolates) {
    if (!shift_in_parts(sweep_.axes[axis], first, stencils, outflow))
      shift_into(axis, first, nullptr, stencils, outflow);
    return;
  }
  const SweptAxis& swept = sweep_.axes[axis];
  for (int node = 0; node < swept.points; ++node)
    std::copy_n(first[node], lanes, node_of(coefficients_, node));
  const Real* results = process(swept, stencils, outflow);
  for (int node = 0; node < swept.points; ++node) {
    std::copy_n(node_of(results, node), lanes, first[node]);
  }
}

template <class Real>
void LineBlock<Real>::shift_into(int axis, const Line<Real>& first, Real* target,
                                 const LaneStencils<Real>& stencils, double* outflow) {
  const SweptAxis& swept = sweep_.axes[axis];
  first.list(swept.points, nodes_);
  sweep_.solves_splines() ? solve(swept.spline, true)
                          : gather(nodes_, swept.points, coefficients_, ahead);
  if (target != nullptr) aim_at(target, swept.points);
  interpolate(swept, stencils, outflow);
}

template <class Real>
void LineBlock<Real>::aim_at(Real* block, int nodes) {
  Line<Real>{&block, 0, 0, lane_block_of<Real>}.list(nodes, nodes_);
}

template <class Real>
void LineBlock<Real>::shift_rows(int axis, std::span<Real* const> rows,
                                 const LaneStencils<Real>& stencils, double* outflow) {
  const SweptAxis& swept = sweep_.axes[axis];
  transpose_rows<true>(rows, swept.points, coefficients_, ahead);
  transpose_rows<false>(rows, swept.points, process(swept, stencils, outflow), ahead);
}

template <class Real>
void LineBlock<Real>::solve_rows(int axis, std::span<Real* const> rows) {
  const SweptAxis& swept = sweep_.axes[axis];
  transpose_rows<true>(rows, swept.points, coefficients_, ahead);
  solve(swept.spline, false);
  transpose_rows<false>(rows, swept.points, coefficients_, ahead);
}

template <class Real>
void LineBlock<Real>::solve_long_row(Real* room) {
  constexpr int lanes = lane_block_of<Real>;
  constexpr int longest_part = 256;
  const SweptAxis& x = sweep_.axes[0];
  Real* row = room + row_margin;
  std::copy_n(row + x.points - row_margin, row_margin, room);
  std::copy_n(row, row_margin, row + x.points);
  const int reach = round_up(spline_reach(x.spline.bands), 8);
  const int turns = divide_up(x.points, lanes * longest_part);
  for (int turn = 0; turn < turns; ++turn) {
    const Range nodes = even_part(x.points, turns, turn);
    const int part = round_up(divide_up(nodes.size(), lanes), 8);
    std::array<Real*, lanes> parts{};
    for (int lane = 0; lane < lanes; ++lane)
      parts[lane] = row - reach + std::min(nodes.begin + lane * part, nodes.end - part);
    transpose_rows<true, Real>(parts, part + 2 * reach, coefficients_, ahead);
    solve(x.spline.far_from_ends<Real>(part + 2 * reach), false);
    for (Real*& first : parts) first += reach - row_margin;
    transpose_rows<false, Real>(parts, part, node_of(coefficients_, reach), ahead);
  }
}

template <class Real>
void LineBlock<Real>::solve_in_place(int axis, Real* first, std::ptrdiff_t pitch) {
  const SplineFactors& factors = sweep_.axes[axis].spline;
  (factors.bands == 1 ? solve_block<1, false, Real>
                      : solve_block<2, false, Real>)(factors, nullptr, first, pitch, ahead);
}

template <class Real>
Real* LineBlock<Real>::process(const SweptAxis& axis, const LaneStencils<Real>& stencils,
                               double* outflow) {
  if (sweep_.solves_splines()) solve(axis.spline, false);
  if (!sweep_.interpolates) return coefficients_;
  aim_at(shifted_, axis.points);
  interpolate(axis, stencils, outflow);
  return shifted_;
}

template <class Real>
void LineBlock<Real>::solve(const SplineFactors& factors, bool gathers) {
  const auto cubic = gathers ? solve_block<1, true, Real> : solve_block<1, false, Real>;
  const auto quintic = gathers ? solve_block<2, true, Real> : solve_block<2, false, Real>;
  (factors.bands == 1 ? cubic : quintic)(factors, nodes_, coefficients_, lane_block_of<Real>,
                                         ahead);
}

template <class Real>
void LineBlock<Real>::apply(const LaneGroup<Real>& group, const Real* source, Range nodes,
                            bool accumulate) {
  if (sweep_.positive) {
    return apply_positive(sweep_.scheme, group, source, nodes_ + nodes.begin, nodes.size(),
                          accumulate, ahead);
  }
  with_group_taps(group.taps, [&]<int Taps>() {
    with_unroll(sweep_.shape.cpu_unroll, [&]<int Unroll>() {
      apply_group<Taps, Unroll>(group, source, nodes_ + nodes.begin, nodes.size(), accumulate,
                                ahead);
    });
  });
}

template <class Real>
void LineBlock<Real>::extend(const SweptAxis& axis, const LaneGroup<Real>& group, Range nodes,
                             double* outflow) {
  extend_block(axis, group, nodes, coefficients_, sweep_.positive ? nullptr : outflow);
  if (sweep_.positive && outflow != nullptr && axis.spills())
    add_positive_outflow(sweep_.scheme, axis, group, coefficients_, outflow);
}

template <class Real>
void LineBlock<Real>::interpolate_scattered(const SweptAxis& axis,
                                            const LaneStencils<Real>& stencils, double* outflow) {
  constexpr int at_once = 96;
  const LaneGroup<Real>& group = stencils.lined_up();
  extend_block(axis, group, {-margin, axis.points + margin}, coefficients_, nullptr);
  for (const LaneGroup<Real>& some : stencils.groups()) {
    if (outflow != nullptr) extend(axis, some, {}, outflow);
  }
  alignas(64) Real window[(at_once + max_taps) * lane_block_of<Real>];
  for (int first = axis.kept.begin; first < axis.kept.end; first += at_once) {
    const Range nodes = axis.kept.overlap({first, first + at_once});
    for (int lane = 0; lane < lane_block_of<Real>; ++lane) {
      line_up(axis, coefficients_ + lane, first + stencils.offset_of(lane),
              nodes.size() + group.taps - 1, window + lane);
    }
    apply(group, window, nodes, false);
  }
}

template <class Real>
void LineBlock<Real>::interpolate(const SweptAxis& axis, const LaneStencils<Real>& stencils,
                                  double* outflow) {
  if (stencils.is_scattered()) return interpolate_scattered(axis, stencils, outflow);
  bool accumulate = false;
  for (const LaneGroup<Real>& group : stencils.groups()) {
    // Gives `nodes` their values from the coefficients that start `offset` after each.
    const auto shift = [&](Range nodes, int offset) {
      if (!nodes.empty())
        apply(group, node_of(coefficients_, nodes.begin + offset), nodes, accumulate);
    };
    const int reach = group.taps - 1;
    if (axis.periodic) {
      const int offset = wrap(group.offset, axis.points);
      extend_block(axis, group, {0, axis.points + reach}, coefficients_, nullptr);
      shift({0, axis.points - offset}, offset);
      shift({axis.points - offset, axis.points}, offset - axis.points);
    } else {
      const Range reached =
          axis.kept.overlap({-margin - group.offset, axis.points + margin - reach - group.offset});
      const Range needed{reached.begin + group.offset, reached.end + group.offset + reach};
      extend(axis, group, reached.empty() ? Range{} : needed, outflow);
      if (!accumulate && reached != axis.kept) clear(nodes_, axis.kept);
      shift(reached, group.offset);
    }
    accumulate = true;
  }
}

template class LineBlock<double>;
template void extend_block(const SweptAxis&, const LaneGroup<double>&, Range, double*, double*);
template class LineBlock<float>;
template void extend_block(const SweptAxis&, const LaneGroup<float>&, Range, float*, double*);

}  // namespace vlasta::inline codelets
