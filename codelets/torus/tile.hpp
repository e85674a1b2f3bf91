#pragma once

#include "codelets/polar/grid.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// The planes of one tile of f.
struct TorusTile {
  PolarGrid grid;
  int layers = 0;
  Range velocities;
  std::int64_t plane_step = 0;

  std::int64_t planes() const { return std::int64_t{velocities.size()} * layers; }
  double points() const { return static_cast<double>(planes() * grid.plane()); }
  /// Where its velocities begin in an array with a plane for each v.
  std::int64_t first_in_table() const { return velocities.begin * grid.plane(); }
};

}  // namespace vlasta::inline codelets
