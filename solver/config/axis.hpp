#pragma once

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
};

}  // namespace vlasta
