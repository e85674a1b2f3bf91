#include "solver/base/axis.hpp"

#include <algorithm>

#include <cmath>
#include <utility>

namespace vlasta::inline base {

double Axis::weight(int index) const {
  if (!weights.empty()) return weights[index];
  const bool is_on_wall = boundary == Boundary::wall && (index == 0 || index == points - 1);
  return is_on_wall ? spacing() / 2 : spacing();
}

int Axis::nearest_node(double position) const {
  const auto distance = [&](int index) {
    return std::abs((index < points ? node(index) : node(0) + length()) - position);
  };
  const int last = boundary == Boundary::periodic ? points : points - 1;
  int nearest = 0;
  while (nearest < last && distance(nearest + 1) <= distance(nearest)) ++nearest;
  return nearest % points;
}

std::int64_t points_of(std::span<const Axis> axes) {
  std::int64_t points = 1;
  for (const Axis& axis : axes) points *= axis.points;
  return points;
}

std::vector<int> extents_of(std::span<const Axis> axes) {
  std::vector<int> extents;
  for (const Axis& axis : axes) extents.push_back(axis.points);
  return extents;
}

double cell_volume(std::span<const Axis> axes) {
  double volume = 1;
  for (const Axis& axis : axes) volume *= axis.spacing();
  return volume;
}

std::vector<double> coordinate_arrays(std::span<const Axis> axes) {
  const std::int64_t points = points_of(axes);
  std::vector<double> arrays;
  arrays.reserve(axes.size() * points);
  std::int64_t stride = 1;
  for (const Axis& axis : axes) {
    for (std::int64_t point = 0; point < points; ++point) {
      arrays.push_back(axis.node(static_cast<int>(point / stride % axis.points)));
    }
    stride *= axis.points;
  }
  return arrays;
}

std::vector<double> relative_weights(std::span<const Axis> axes) {
  if (std::ranges::all_of(axes, [](const Axis& axis) { return axis.weights.empty(); })) return {};
  std::vector<double> weights = volumes_of(axes);
  const double cell = cell_volume(axes);
  for (double& weight : weights) weight /= cell;
  return weights;
}

std::vector<double> volumes_of(std::span<const Axis> axes) {
  std::vector<double> volumes{1};
  for (const Axis& axis : axes) {
    const std::vector<double> inner = std::exchange(volumes, {});
    for (int node = 0; node < axis.points; ++node) {
      for (const double volume : inner) volumes.push_back(volume * axis.weight(node));
    }
  }
  return volumes;
}

}  // namespace vlasta::inline base
