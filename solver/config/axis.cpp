#include "solver/config/axis.hpp"

#include <cmath>
#include <utility>

namespace vlasta {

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

}  // namespace vlasta
