#include "solver/config/axis.hpp"

#include <cmath>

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

}  // namespace vlasta
