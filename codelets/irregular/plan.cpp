#include "codelets/irregular/plan.hpp"

#include <utility>

#include "codelets/irregular/tables.hpp"

namespace vlasta::inline codelets {

IrregularPlan::IrregularPlan(Interpolation scheme, const IrregularGroup& group,
                             std::span<const SweptAxis> axes, std::vector<double>& tables)
    : reflection_(group.reflection) {
  const int dimensions = static_cast<int>(axes.size());
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!group.shapes[axis]) continue;
    axes_[axis] = tabulate_axis(scheme, *group.shapes[axis], tables);
    std::ranges::copy(group.shapes[axis]->is_cut, axes_[axis]->is_cut);
  }
  const auto append = [&](const std::vector<double>& values) -> Offset {
    if (values.empty()) return {};
    tables.insert(tables.end(), values.begin(), values.end());
    return tables.size() - values.size();
  };
  // Over the grid of all axes but one, or nothing if they are all plain.
  const auto weights_without = [&](int skipped) {
    std::vector<double> weights{1};
    bool is_plain = true;
    for (int axis = 0; axis < dimensions; ++axis)
      is_plain = is_plain && (axis == skipped || !axes_[axis]);
    for (int axis = 0; !is_plain && axis < dimensions; ++axis) {
      if (axis == skipped) continue;
      const std::vector<double> inner = std::exchange(weights, {});
      for (int node = 0; node < axes[axis].points; ++node) {
        const double weight = axes_[axis] ? tables[axes_[axis]->weights_at + node] : 1;
        for (const double value : inner) weights.push_back(weight * value);
      }
    }
    return is_plain ? std::vector<double>{} : weights;
  };
  point_weights_ = append(weights_without(-1));
  for (int axis = 0; axis < dimensions; ++axis) line_weights_[axis] = append(weights_without(axis));
  item_weights_ = append(group.item_weights);
  inflow_ = append(group.inflow);
}

IrregularSweep IrregularPlan::bind(const double* tables) const {
  const auto address = [&](const Offset& offset) {
    return offset && tables != nullptr ? tables + *offset : nullptr;
  };
  IrregularSweep sweep{.tables = tables,
                       .weights = {address(point_weights_), address(item_weights_)},
                       .inflow = address(inflow_),
                       .has_walls = axes_[0] && axes_[0]->has_walls()};
  for (int axis = 0; axis < max_group_axes; ++axis) {
    if (axes_[axis]) sweep.axes[axis] = &*axes_[axis];
    sweep.line_weights[axis] = address(line_weights_[axis]);
  }
  return sweep;
}

}  // namespace vlasta::inline codelets
