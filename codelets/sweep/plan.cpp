#include "codelets/sweep/plan.hpp"

#include "codelets/spline/rounded_factors.hpp"

namespace vlasta {

SweptAxis whole_axis(int points, bool periodic) {
  return {points, periodic, {0, points}, !periodic, !periodic, periodic ? points : 0, {}};
}

SweepPlan::SweepPlan(Interpolation scheme, std::span<const SweptAxis> axes,
                     const KernelShape& shape, int first_swept, Precision precision,
                     const GeneralGroup& general, bool positive) {
  sweep_.positive = positive;
  sweep_.scheme = scheme;
  sweep_.dimensions = static_cast<int>(axes.size());
  sweep_.swept = {first_swept, sweep_.dimensions};
  sweep_.shape = shape;
  for (int index = 0; index < sweep_.dimensions; ++index) {
    SweptAxis& axis = sweep_.axes[index] = axes[index];
    table_offsets_[index] = tables_.size();
    axis.spline = factorise_spline(bands_of(scheme), axis.points, axis.periodic, tables_);
    axis.spline = round_factors(precision, axis.spline, tables_, table_offsets_[index]);
  }
  general_ = std::make_shared<GeneralPlan>(scheme, general, axes, tables_);
  sweep_.general = general_->bind(nullptr);
  if (tables_.empty()) tables_.push_back(0);
}

Sweep SweepPlan::bind(const double* tables, const Displacement& displacement) const {
  Sweep bound = sweep_;
  bound.displacement = displacement;
  bound.general = general_->bind(tables);
  for (int axis = 0; axis < bound.dimensions; ++axis) {
    bound.axes[axis].spline.tables = tables + table_offsets_[axis];
  }
  return bound;
}

}  // namespace vlasta
