#include <numbers>

#include "solver/operators/grids.hpp"

#include "codelets/sweep/plan.hpp"

namespace vlasta::inline operators {

std::vector<SweptAxis> swept_axes(std::span<const Axis> axes) {
  std::vector<SweptAxis> swept;
  for (const Axis& axis : axes) {
    SweptAxis& added =
        swept.emplace_back(whole_axis(axis.points, axis.boundary == Boundary::periodic));
    if (axis.boundary == Boundary::wall) added.spills_low = added.spills_high = false;
  }
  return swept;
}

PeriodicBox box_of(std::span<const Axis> axes) {
  PeriodicBox box;
  for (const Axis& axis : axes) {
    box.points[box.dimensions] = axis.points;
    box.lowest_wavenumber[box.dimensions++] = 2 * std::numbers::pi / axis.length();
  }
  return box;
}

std::array<double, max_group_axes> shift_scales(std::span<const Axis> axes, double dt) {
  std::array<double, max_group_axes> scales{};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) scales[axis] = -dt / axes[axis].spacing();
  return scales;
}

}  // namespace vlasta::inline operators
