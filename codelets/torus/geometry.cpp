#include "codelets/torus/geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace vlasta::inline codelets {

std::vector<double> TorusGrid::tabulate(
    const std::function<TorusSurface<double>(double)>& surface_at) const {
  const auto values_at = [&](double radius) {
    const TorusSurface<double> surface = surface_at(radius);
    // All of these are linear in cos θ and sin θ.
    const TorusPoint<double> top(surface, curvature, 0, 1);
    const TorusPoint<double> outboard(surface, curvature, 1, 0);
    const double turns = top.over_volume / grid.angle_step();
    return std::array<double, torus_ring_values>{surface.radius,
                                                 surface.pitch,
                                                 surface.pitch_slope,
                                                 surface.stretch,
                                                 surface.flux,
                                                 top.b_axial_theta * top.over_volume / grid.spacing,
                                                 top.pitch * turns,
                                                 -top.b_axial_r * turns,
                                                 (top.b_axial_r - outboard.b_axial_r) * turns,
                                                 top.tilt,
                                                 outboard.tilt - top.tilt};
  };
  std::vector<double> made;
  for (int row = 0; row < grid.angles; ++row)
    made.insert(made.end(), {std::cos(row * grid.angle_step()), std::sin(row * grid.angle_step())});
  const std::size_t rings_at = made.size();
  const std::size_t radii = grid.radii;
  const std::size_t nodes_at = rings_at + torus_ring_parts * radii;
  made.resize(nodes_at + torus_node_parts * grid.plane());
  const TorusGrid torus = with(made.data());
  for (int ring = 0; ring < grid.radii; ++ring) {
    const double below = std::max(ring - 0.25, 0.0);
    const double above = std::min(ring + 0.25, grid.radii - 1.0);
    const auto own = values_at(grid.radius(ring));
    const auto lower = values_at(grid.radius(below));
    const auto upper = values_at(grid.radius(above));
    for (int part = 0; part < torus_ring_values; ++part) {
      made[rings_at + part * radii + ring] = own[part];
      if (part >= radial_bend)
        made[rings_at + (part + to_ring_slope) * radii + ring] =
            (upper[part] - lower[part]) / (above - below);
    }
    for (int row = 0; row < grid.angles; ++row) {
      const TorusPoint<double> at = torus.point<double>(row, ring);
      double* node = &made[nodes_at + row * radii + ring];
      node[node_tilt * grid.plane()] = at.tilt;
      node[axial_speed * grid.plane()] = at.r / at.h * at.over_volume / layer_spacing;
      node[axial_bend * grid.plane()] = at.b_poloidal_r * at.over_volume / layer_spacing;
    }
  }
  return made;
}

}  // namespace vlasta::inline codelets
