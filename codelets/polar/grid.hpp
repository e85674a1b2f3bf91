#pragma once

#include <cstdint>
#include <numbers>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

/// A plane has a row of `radii` nodes, walls included, for each of its `angles`.
struct PolarGrid {
  int radii = 0;
  int angles = 0;
  double inner_radius = 0;
  double spacing = 0;

  VLASTA_FORMULA bool is_disc() const { return inner_radius == 0; }
  VLASTA_FORMULA double radius(double node) const { return inner_radius + node * spacing; }
  VLASTA_FORMULA double angle_step() const { return 2 * std::numbers::pi / angles; }
  VLASTA_FORMULA std::int64_t plane() const { return std::int64_t{radii} * angles; }
};

/// A flow holds these arrays over some planes: the E x B velocity, its psi, and the field along z.
enum FlowPart { radial_flow, poloidal_flow, stream_function, parallel_field, flow_parts };

}  // namespace vlasta::inline codelets
