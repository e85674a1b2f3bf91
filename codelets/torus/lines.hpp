#pragma once

#include "codelets/common/cached_line.hpp"
#include "codelets/interpolation/weight_polynomials.hpp"
#include "codelets/spline/solve.hpp"
#include "codelets/spline/swept_axis.hpp"
#include "codelets/torus/feet.hpp"

namespace vlasta::inline codelets {

/// The steps of an advection. A fused task takes both, and keeps the coefficients in its cache.
struct SplineSteps {
  bool prepares = true;
  bool interpolates = true;
};

/// Shifts the lines of a strip along v, or if it `IsDrift` along z, each point by a foot of its
/// own. Columns are the nodes of a plane, and rows the layers or the velocities.
template <bool IsDrift>
struct ShiftLines {
  /// The coefficients beyond each end of a line.
  static constexpr int margin = 4;

  Strip f;
  SweptAxis axis;
  WeightPolynomials weights;
  TorusGrid torus;
  TorusMotion motion;
  double dt;
  int first_row;   ///< Among all layers or velocities,
  int first_kept;  ///< and the same for the first node that is no halo.
  SplineSteps steps;
  double* coefficients;  ///< Between two tasks.
  /// If not null, a plane for each v that is taken from the result.
  const double* defect;

  VLASTA_FORMULA int length() const { return axis.points + 2 * margin; }

  template <class Value>
  VLASTA_FORMULA void operator()(int row, int node, const CachedLine<Value>& cached) const {
    CachedLine<Value> line = cached.from(margin);
    const std::int64_t plane = torus.grid.plane();
    const std::int64_t offset = row * (IsDrift ? f.item_step : plane) + node;
    const auto kept_at = [&](int index) {
      return coefficients + (std::int64_t{row} * length() + index) * plane + node;
    };
    if (steps.prepares) {
      prepare(offset, line);
    } else {
      for (int index = 0; index < length(); ++index)
        cached.set(index, fetch<Value>(kept_at(index)));
    }
    if (!steps.interpolates) {
      for (int index = 0; index < length(); ++index) put(kept_at(index), cached.get(index));
      return;
    }
    const std::conditional_t<IsDrift, DriftFeet<Value>, KickFeet<Value>> feet(
        torus, motion, first_row + row, node, dt);
    for_each_run(offset, [&](Range nodes, double* at, std::int64_t step) {
      if (!axis.kept.contains(nodes.begin)) return;
      const int to_grid = first_kept - axis.kept.begin;
      const auto foot_of = [&](int index) { return feet(to_grid + index); };
      in_two_stages<Value>(nodes, foot_of, [&](int index, const Value& foot) {
        const Value value = interpolate(line, index, foot);
        foresee<Value>(at + ahead);
        if (IsDrift || defect == nullptr) {
          put(at, value);
        } else {
          const double* own = defect + (to_grid + index) * plane + node;
          foresee<Value>(own + ahead);
          put<Value>(at, value - fetch<Value>(own));
        }
        at += step;
      });
    });
  }

 private:
  static constexpr int ahead = 16;

  /// Calls `visit(nodes, first value, step)` for the part of a line in each tile.
  template <class Visit>
  VLASTA_FORMULA void for_each_run(std::int64_t offset, const Visit& visit) const {
    const int apart = IsDrift ? static_cast<int>(torus.grid.plane()) : 1;
    for (int tile = 0, first = 0; tile < f.tiles; ++tile) {
      const int end = f.first_point[tile + 1] / apart;
      visit(Range{first, end}, f.values[tile] + offset, apart * f.point_step);
      first = end;
    }
  }

  template <class Value>
  VLASTA_FORMULA void prepare(std::int64_t offset, CachedLine<Value>& line) const {
    for_each_run(offset, [&](Range nodes, const double* at, std::int64_t step) {
      // A burst is loaded before any of it is stored, so that a GPU waits for memory less often.
      constexpr int burst = doubles_in<Value> == 1 ? 16 : 1;
      for (int first = nodes.begin; first < nodes.end; first += burst, at += burst * step) {
        Value values[burst];
        VLASTA_UNROLL
        for (int index = 0; index < burst; ++index)
          values[index] = first + index < nodes.end ? fetch<Value>(at + index * step) : Value{};
        VLASTA_UNROLL
        for (int index = 0; index < burst; ++index) {
          if (first + index < nodes.end) line.set(first + index, values[index]);
        }
      }
    });
    if (axis.spline.bands == 1) SplineSolver<1, CachedLine<Value>>(axis.spline, line).solve();
    if (axis.spline.bands == 2) SplineSolver<2, CachedLine<Value>>(axis.spline, line).solve();
    const auto extended = extend(axis, [&](int index) { return line.get(index); });
    for (int beyond = 0; beyond < margin; ++beyond) {
      line.set(-1 - beyond, extended(-1 - beyond));
      line.set(axis.points + beyond, extended(axis.points + beyond));
    }
  }

  template <class Value>
  VLASTA_FORMULA Value interpolate(const CachedLine<Value>& line, int index, Value shift) const {
    // The first node beyond an open end is 0, as are all further out.
    shift = IsDrift ? within_ends(shift, -0x1p29, 0x1p29)
                    : within_ends(shift, -1 - index, axis.points - index);
    const Value cell = rounded_down(shift);
    Value weight[WeightPolynomials::taps];
    weights.weigh<Value>(shift - cell, weight);
    Value result[1];
    by_offsets(cell, result, [&](int lane, Value(&value)[1]) {
      const int own = index + whole_in(cell, lane);
      const CachedLine<Value> taps = line.from((IsDrift ? wrap(own, axis.points) : own) - 2);
      value[0] = weighted_sum(weight, [&](int tap) { return taps.get(tap); });
    });
    return result[0];
  }
};

}  // namespace vlasta::inline codelets
