#include "codelets/sweep/plan.hpp"

#include "codelets/spline/rounded_factors.hpp"

namespace vlasta::inline codelets {

SweptAxis whole_axis(int points, bool periodic) {
  return {points, periodic, {0, points}, !periodic, !periodic, periodic ? points : 0, {}};
}

SweepPlan::SweepPlan(Interpolation scheme, std::span<const SweptAxis> axes,
                     const KernelShape& shape, int first_swept, Precision precision,
                     const IrregularGroup& irregular, bool positive) {
  sweep_.positive = positive;
  sweep_.scheme = scheme;
  sweep_.dimensions = static_cast<int>(axes.size());
  sweep_.swept = {first_swept, sweep_.dimensions};
  sweep_.end_stage = sweep_.dimensions;
  sweep_.shape = shape;
  for (int index = 0; index < sweep_.dimensions; ++index) {
    SweptAxis& axis = sweep_.axes[index] = axes[index];
    table_offsets_[index] = tables_.size();
    axis.spline = factorise_spline(bands_of(scheme), axis.points, axis.periodic, tables_);
    axis.spline = round_factors(precision, axis.spline, tables_, table_offsets_[index]);
  }
  irregular_ = std::make_shared<IrregularPlan>(scheme, irregular, axes, tables_);
  sweep_.irregular = irregular_->bind(nullptr);
  if (tables_.empty()) tables_.push_back(0);
}

Sweep SweepPlan::bind(const double* tables, const Displacement& displacement) const {
  Sweep bound = sweep_;
  bound.displacement = displacement;
  bound.irregular = irregular_->bind(tables);
  for (int axis = 0; axis < bound.dimensions; ++axis) {
    bound.axes[axis].spline.tables = tables + table_offsets_[axis];
  }
  return bound;
}

}  // namespace vlasta::inline codelets
