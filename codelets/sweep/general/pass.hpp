#pragma once

#include "codelets/general/mirrors.hpp"
#include "codelets/general/shift.hpp"
#include "codelets/general/tables.hpp"
#include "codelets/sweep/sweep.hpp"

namespace vlasta {

/// All that a kernel needs to take the lines of a sweep along one general axis.
struct GeneralPass {
  GeneralAxis axis;
  Mirrors mirrors;
  const double* rates;
  double scale;
  const double* inflow;
  int first_item;
  bool solves;
  bool interpolates;
  bool positive;

  static GeneralPass of(const Sweep& sweep, int index) {
    const GeneralSweep& general = sweep.general;
    return {bound(*general.axes[index], general.tables),
            general.mirrors != nullptr ? *general.mirrors : Mirrors{},
            sweep.displacement.rate[index],
            sweep.displacement.scale[index],
            general.inflow,
            general.first_item,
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

/// Of a line with what lies behind its mirrors, or 0 if no axis is general.
inline int longest_general_line(const Sweep& sweep) {
  int nodes = 0;
  for (const GeneralAxis* axis : sweep.general.axes)
    nodes = std::max(nodes, axis != nullptr ? axis->points : 0);
  return nodes;
}

}  // namespace vlasta
