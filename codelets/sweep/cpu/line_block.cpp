#include "codelets/sweep/cpu/line_block.hpp"

#include <algorithm>
#include <cstring>

#include "codelets/common/simd.hpp"
#include "codelets/spline/solve.hpp"

namespace vlasta {
namespace {

/// Ghost nodes on each side: past them an open line is zero under every tap.
constexpr int margin = spline_reach(max_bands) + max_taps + 1;

void gather(const Line& line, int nodes, double* block, Lookahead& shared) {
  with_simd([=, &shared]<class Vector>() {
    const Line from = line;
    Lookahead ahead = shared;
    for (int node = 0; node < nodes; ++node) {
      Lanes<Vector>::load_from(from[node]).store_to(node_of(block, node));
      ahead.cover(lane_block);
    }
    shared = ahead;
  });
}

/// Copies between contiguous rows and the lanes of a block.
template <bool ToBlock>
void transpose_rows(std::span<double* const> rows, int nodes, double* block, Lookahead& shared) {
  with_simd([=, &shared]<class Vector>() {
    Lookahead ahead = shared;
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

template <class Vector>
struct BlockLine {
  static constexpr int burst = 1;
  double* block;
  Lookahead ahead;

  Lanes<Vector> get(int node) const { return Lanes<Vector>::load_from(node_of(block, node)); }
  void set(int node, const Lanes<Vector>& value) {
    value.store_to(node_of(block, node));
    ahead.cover(lane_block);
  }
};

void clear(const Line& line, Range nodes) {
  for (int node = nodes.begin; node < nodes.end; ++node) std::fill_n(line[node], lane_block, 0.0);
}

template <class Vector, int Taps, int Unroll>
void apply_to_lanes(const LaneStencils::Group& group, int lane, const double* source,
                    const Line& target, int nodes, bool accumulate, Lookahead& ahead) {
  const Stencil<Taps, Vector> stencil = group.stencil<Taps, Vector>(lane);
  const auto produce = [&]<int Count>(int first) {
    Vector results[Count];
    VLASTA_UNROLL
    for (int node = 0; node < Count; ++node) {
      results[node] = stencil.apply(
          [&](int tap) { return load<Vector>(node_of(source, first + node + tap) + lane); });
    }
    VLASTA_UNROLL
    for (int node = 0; node < Count; ++node) {
      double* to = target[first + node] + lane;
      store(to, accumulate ? results[node] + load<Vector>(to) : results[node]);
    }
    ahead.cover(Count * lanes_of<Vector>);
  };
  int node = 0;
  for (; node + Unroll <= nodes; node += Unroll) produce.template operator()<Unroll>(node);
  for (; Unroll > 1 && node < nodes; ++node) produce.template operator()<1>(node);
}

/// Node i of `target` comes from nodes i, i + 1, ... of the block `source`.
void apply_group(const LaneStencils::Group& group, const double* source, const Line& target,
                 int nodes, bool accumulate, int unroll, Lookahead& ahead) {
  with_group_taps(group.taps, [&]<int Taps>() {
    with_unroll(unroll, [&]<int Unroll>() {
      with_simd([&]<class Vector>() {
        Lookahead own_ahead = ahead;
        const Line own_target = target;
        for (int lane = 0; lane < lane_block; lane += lanes_of<Vector>) {
          apply_to_lanes<Vector, Taps, Unroll>(group, lane, source, own_target, nodes, accumulate,
                                               own_ahead);
        }
        ahead = own_ahead;
      });
    });
  });
}

}  // namespace

void extend_block(const SweptAxis& axis, const LaneStencils::Group& group, Range nodes,
                  double* block, double* outflow) {
  with_simd([&]<class Vector>() {
    const auto line =
        extend(axis, [block](int node) { return Lanes<Vector>::load_from(node_of(block, node)); });
    for (const Range ghosts : {Range{nodes.begin, 0}, Range{axis.points, nodes.end}}) {
      for (int node = ghosts.begin; node < ghosts.end; ++node) {
        line(node).store_to(node_of(block, node));
      }
    }
    if (outflow == nullptr) return;
    const auto weight = [&](int tap) { return Lanes<Vector>::load_from(group.weight[tap]); };
    (Lanes<Vector>::load_from(outflow) + line.outflow(group.offset, group.taps, weight))
        .store_to(outflow);
  });
}

std::size_t LineBlock::scratch_size(const Sweep& sweep) {
  return 2 *
         (static_cast<std::size_t>(sweep.longest_axis() + margin) * lane_block + Scratch::slack);
}

LineBlock::LineBlock(const Sweep& sweep, Scratch& scratch) : sweep_(sweep) {
  const std::size_t nodes = sweep.longest_axis();
  coefficients_ = node_of(scratch.take((nodes + 2UL * margin) * lane_block), margin);
  shifted_ = scratch.take(nodes * lane_block);
}

void LineBlock::shift_adjacent(int axis, const Line& first, int lanes, const LaneStencils& stencils,
                               double* outflow) {
  if (lanes == lane_block && sweep_.interpolates)
    return shift_into(axis, first, first, stencils, outflow);
  const SweptAxis& swept = sweep_.axes[axis];
  for (int node = 0; node < swept.points; ++node)
    std::copy_n(first[node], lanes, node_of(coefficients_, node));
  const double* results = process(swept, stencils, outflow);
  for (int node = 0; node < swept.points; ++node) {
    std::copy_n(node_of(results, node), lanes, first[node]);
  }
}

void LineBlock::shift_into(int axis, const Line& first, const Line& target,
                           const LaneStencils& stencils, double* outflow) {
  const SweptAxis& swept = sweep_.axes[axis];
  gather(first, swept.points, coefficients_, ahead);
  solve(swept.spline);
  interpolate(swept, stencils, target, outflow);
}

void LineBlock::shift_rows(int axis, std::span<double* const> rows, const LaneStencils& stencils,
                           double* outflow) {
  const SweptAxis& swept = sweep_.axes[axis];
  transpose_rows<true>(rows, swept.points, coefficients_, ahead);
  transpose_rows<false>(rows, swept.points, process(swept, stencils, outflow), ahead);
}

double* LineBlock::process(const SweptAxis& axis, const LaneStencils& stencils, double* outflow) {
  solve(axis.spline);
  if (!sweep_.interpolates) return coefficients_;
  interpolate(axis, stencils, {&shifted_, 0, 0, lane_block}, outflow);
  return shifted_;
}

void LineBlock::solve(const SplineFactors& factors) {
  if (!sweep_.solves_splines()) return;
  const auto solve_with = [&]<int Bands>() {
    with_simd([&]<class Vector>() {
      BlockLine<Vector> line{coefficients_, ahead};
      const SplineFactors own_factors = factors;
      SplineSolver<Bands, BlockLine<Vector>>(own_factors, line).solve();
      ahead = line.ahead;
    });
  };
  factors.bands == 1 ? solve_with.operator()<1>() : solve_with.operator()<2>();
}

void LineBlock::interpolate(const SweptAxis& axis, const LaneStencils& stencils, const Line& target,
                            double* outflow) {
  bool accumulate = false;
  for (const LaneStencils::Group& group : stencils.groups()) {
    // Gives `nodes` their values from the coefficients that start `offset` after each.
    const auto apply = [&](Range nodes, int offset) {
      if (nodes.empty()) return;
      apply_group(group, node_of(coefficients_, nodes.begin + offset), target.from(nodes.begin),
                  nodes.size(), accumulate, sweep_.shape.cpu_unroll, ahead);
    };
    const int reach = group.taps - 1;
    if (axis.periodic) {
      const int offset = wrap(group.offset, axis.points);
      extend_block(axis, group, {0, axis.points + reach}, coefficients_, nullptr);
      apply({0, axis.points - offset}, offset);
      apply({axis.points - offset, axis.points}, offset - axis.points);
    } else {
      const Range reached =
          axis.kept.overlap({-margin - group.offset, axis.points + margin - reach - group.offset});
      const Range needed{reached.begin + group.offset, reached.end + group.offset + reach};
      extend_block(axis, group, reached.empty() ? Range{} : needed, coefficients_, outflow);
      if (!accumulate && reached != axis.kept) clear(target, axis.kept);
      apply(reached, group.offset);
    }
    accumulate = true;
  }
}

}  // namespace vlasta
