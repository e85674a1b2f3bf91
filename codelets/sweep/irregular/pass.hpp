#pragma once

#include "codelets/irregular/mirrors.hpp"
#include "codelets/irregular/shift.hpp"
#include "codelets/irregular/tables.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta::inline codelets {

/// All that a kernel needs to take the lines of a sweep along one irregular axis.
struct IrregularPass {
  IrregularAxis axis;
  Mirrors mirrors;
  const double* rates;
  double scale;
  const double* inflow;
  int first_item;
  bool solves;
  bool interpolates;
  bool positive;

  static IrregularPass of(const Sweep& sweep, int index) {
    const IrregularSweep& irregular = sweep.irregular;
    return {bound(*irregular.axes[index], irregular.tables),
            irregular.mirrors != nullptr ? *irregular.mirrors : Mirrors{},
            sweep.displacement.rate[index],
            sweep.displacement.scale[index],
            irregular.inflow,
            irregular.first_item,
            sweep.solves_splines(),
            sweep.interpolates,
            sweep.positive};
  }

  /// Whether the interpolated values are not yet the results.
  VLASTA_FORMULA bool corrects() const {
    return positive || axis.absorbs() || axis.damped_below > 0;
  }
  VLASTA_FORMULA double cells(int item) const {
    const bool stays =
        axis.has_mirrors() && mirrors.reflection.opposite(first_item + item) == first_item + item;
    return stays ? 0 : scale * rates[item];
  }
  VLASTA_FORMULA double inflow_of(int item) const { return inflow != nullptr ? inflow[item] : 0; }
  template <class Real>
  VLASTA_FORMULA const Real* opposite_of(int item, int line) const {
    return mirrors.opposite_of<Real>(first_item + item, line);
  }
};

inline bool shifts_in_pairs(const Sweep& sweep) {
  return sweep.irregular.mirrors != nullptr && sweep.irregular.mirrors->in_pairs;
}

/// Of a line with what lies behind its mirrors, or 0 if no axis is irregular.
inline int longest_irregular_line(const Sweep& sweep) {
  int nodes = 0;
  for (const IrregularAxis* axis : sweep.irregular.axes)
    nodes = std::max(nodes, axis != nullptr ? axis->points : 0);
  return nodes;
}

}  // namespace vlasta::inline codelets
