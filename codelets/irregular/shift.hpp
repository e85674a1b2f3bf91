#pragma once

#include <cmath>

#include "codelets/irregular/axis.hpp"

namespace vlasta::inline codelets {

/// The spline between uneven nodes, continued past its cells by the nearest. `cell` is a guess, and
/// becomes the one that was used.
template <int Taps, class Line>
VLASTA_FORMULA auto spline_at(const IrregularAxis& axis, const Line& line, double foot, int& cell) {
  cell = axis.locate(foot, cell);
  const Stencil<Taps> stencil = axis.stencil_in<Taps>(cell, foot);
  return stencil.apply([&](int tap) { return line.get(stencil.offset + tap); });
}

/// Several threads may share a sum: this one takes every `count`th term from `index` on.
struct Share {
  int index = 0;
  int count = 1;
};

/// One displacement along an irregular axis. Its methods take a line of coefficients, with ghosts.
template <int Taps, bool Uneven>
struct Shift {
  double cells;
  Range reached;           ///< The nodes whose feet lie on the line. The others take the inflow.
  double inflow;           ///< Of f, through the wall upstream.
  Stencil<Taps> constant;  ///< Of every node, on a uniform axis.

  static VLASTA_FORMULA Shift of(const IrregularAxis& axis, double cells, double inflow) {
    constexpr double far = 1e15;
    Shift shift{std::fmax(-far, std::fmin(cells, far)), axis.kept, inflow, {}};
    if (axis.periodic()) {
      shift.cells -= axis.period() * std::rint(shift.cells / axis.period());
      return shift;
    }
    if (!Uneven)
      shift.constant = make_stencil<Taps>(axis.scheme, locate_foot(cells, axis.points, false));
    const int side = shift.upstream();
    if (axis.ends[side] == LineEnd::mirror) return shift;
    const int vacant = shift.count_vacant(axis, side);
    (side == 0 ? shift.reached.begin : shift.reached.end) += side == 0 ? vacant : -vacant;
    return shift;
  }

  /// The side that particles come from.
  VLASTA_FORMULA int upstream() const { return cells < 0 ? 0 : 1; }

  /// For a node that is reached, with its offset counted from node 0. `cell` is as for `spline_at`.
  VLASTA_FORMULA Stencil<Taps> stencil_of(const IrregularAxis& axis, int node, int& cell) const {
    if constexpr (Uneven) {
      double foot = axis.node(node) + cells;
      foot += axis.turn_for(foot);
      cell = axis.locate(foot, cell);
      return axis.stencil_in<Taps>(cell, foot);
    } else {
      Stencil<Taps> stencil = constant;
      stencil.offset += node;
      return stencil;
    }
  }

  template <class Line>
  VLASTA_FORMULA auto value_at(const IrregularAxis& axis, const Line& line, int node,
                               int& cell) const {
    if (!reached.contains(node)) return line.filled_with(inflow);
    const Stencil<Taps> stencil = stencil_of(axis, node, cell);
    return stencil.apply([&](int tap) { return line.get(stencil.offset + tap); });
  }

  /// The mass that moves from the nodes from `node` on to those before. On a uniform axis it is
  /// exact, less what the same sum gives for no shift at all.
  template <class Line>
  VLASTA_FORMULA auto carried_past(const IrregularAxis& axis, const Line& line, int node,
                                   Share share) const {
    if constexpr (Uneven) return integral(axis, line, axis.cut(node), node, share);
    const int first = node + constant.offset;
    decltype(line.get(0)) covered{};
    for (int index = node + share.index; index < first; index += share.count)
      covered = covered + line.get(index);
    for (int index = first + share.index; index < node; index += share.count)
      covered = covered - line.get(index);
    if (share.index > 0) return covered;
    auto carried = constant.weight[0] * covered;
    VLASTA_UNROLL
    for (int tap = 1; tap < Taps; ++tap) {
      covered = covered + line.get(first + tap - 1);
      carried = carried + constant.weight[tap] * covered;
    }
    return carried;
  }

 private:
  VLASTA_FORMULA int count_vacant(const IrregularAxis& axis, int side) const {
    // A foot on the wall is on the line, however it was rounded.
    const double distance = std::fabs(cells) * (1 - 1e-12) - 1e-12;
    const int count = axis.kept.size();
    if (!Uneven) return static_cast<int>(std::fmin(std::ceil(distance), count));
    const Range inside = axis.cells();
    const double last_foot =
        side == 0 ? axis.node(inside.begin) + distance : axis.node(inside.end) - distance;
    const int cell = axis.locate(last_foot, axis.from_wall(side, 0));
    const int vacant =
        side == 0 ? cell + (axis.node(cell) < last_foot) + (axis.node(cell + 1) < last_foot)
                  : axis.points - cell - (axis.node(cell) <= last_foot) -
                        (axis.node(cell + 1) <= last_foot);
    return vacant < 0 ? 0 : (vacant < count ? vacant : count);
  }

  /// Of the spline from `start` to `start + cells`, by Gauss's rule in each cell.
  template <class Line>
  VLASTA_FORMULA auto integral(const IrregularAxis& axis, const Line& line, double start, int guess,
                               Share share) const {
    constexpr double spread = Taps == 4 ? 0.28867513459481287 : 0.7745966692414834 / 2;
    const double high = std::fmax(start, start + cells);
    const double least = std::fmin(start, start + cells);
    const Range crossed{axis.locate(least, guess),
                        least < high ? axis.locate(high, guess) + 1 : -1};
    decltype(line.get(0)) sum{};
    for (int cell = crossed.begin + share.index; cell < crossed.end; cell += share.count) {
      const double low = cell == crossed.begin ? least : axis.node(cell);
      const double end = cell + 1 == crossed.end ? high : axis.node(cell + 1);
      const Piece<Taps> piece = axis.piece<Taps>(cell);
      for (int point = 0; point < Taps / 2; ++point) {
        const double place = 0.5 + (point == 0 ? -spread : (point == 1 ? spread : 0));
        const double weight = Taps == 4 ? 0.5 : (point < 2 ? 5.0 / 18 : 8.0 / 18);
        sum = sum + (weight * (end - low)) *
                        piece.weights_at(low + place * (end - low)).apply([&](int tap) {
                          return line.get(cell - (Taps / 2 - 1) + tap);
                        });
      }
    }
    return (cells < 0 ? -1.0 : 1.0) * sum;
  }
};

/// Calls `action.operator()<Taps, Uneven>()`. Only splines take uneven nodes.
template <class Action>
void with_shift_kind(const IrregularAxis& axis, const Action& action) {
  if (axis.uniform)
    return with_taps(axis.scheme, [&]<int Taps>() { action.template operator()<Taps, false>(); });
  if (axis.scheme == Interpolation::spline3) return action.template operator()<4, true>();
  action.template operator()<6, true>();
}

}  // namespace vlasta::inline codelets
