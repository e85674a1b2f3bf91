#pragma once

#include <algorithm>
#include <cmath>
#include <string>

namespace vlasta {

enum class Boundary { periodic, open };

/// One axis of phase space. `max` is not a node.
struct Axis {
  std::string name;
  int points = 0;
  double min = 0;
  double max = 0;
  Boundary boundary = Boundary::periodic;

  double length() const { return max - min; }
  double spacing() const { return length() / points; }
  double node(int index) const { return min + index * spacing(); }

  /// The index of the node nearest to `position`. On a periodic axis, `max` is node 0 again.
  int nearest_node(double position) const {
    const double last = boundary == Boundary::periodic ? points : points - 1;
    return static_cast<int>(std::clamp(std::round((position - min) / spacing()), 0.0, last)) %
           points;
  }
};

}  // namespace vlasta
