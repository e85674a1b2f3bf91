#pragma once

#include <functional>
#include <vector>

#include "codelets/common/strip.hpp"
#include "codelets/polar/plane_flow.hpp"

namespace vlasta::inline codelets {

/// What is known of a flux surface. The pitch is the poloidal field over the toroidal one, and the
/// stretch is √(1 + pitch²).
template <class Value>
struct TorusSurface {
  Value radius;
  Value pitch;
  Value pitch_slope;
  Value stretch;
  Value flux;  ///< The integral of the pitch.
};

/// The magnetic field at one point. b is its direction, with covariant components, and a name that
/// ends in an axis is a derivative along that.
template <class Value>
struct TorusPoint {
  VLASTA_FORMULA TorusPoint(const TorusSurface<Value>& surface, double curvature, double cosine,
                            double sine)
      : r(surface.radius),
        pitch(surface.pitch),
        s(surface.stretch),
        h(1 + r * (curvature * cosine)) {
    const Value over_s = 1 / s;
    const Value over_h = 1 / h;
    const Value s_r = pitch * surface.pitch_slope * over_s;
    field = s * over_h;
    field_r = (s_r - field * (curvature * cosine)) * over_h;
    field_theta = field * r * (curvature * sine) * over_h;
    b_poloidal = r * pitch * over_s;
    b_poloidal_r = (pitch + r * surface.pitch_slope - b_poloidal * s_r) * over_s;
    b_axial = h * over_s;
    b_axial_r = (curvature * cosine - b_axial * s_r) * over_s;
    b_axial_theta = -r * (curvature * sine) * over_s;
    over_volume = over_s / r;
    tilt = (pitch + h * r * surface.pitch_slope) * over_s * over_s * over_volume;
  }

  /// The Jacobian of phase space over r.
  VLASTA_FORMULA Value weight(double v) const { return s * (1 + v * tilt); }

  Value r;
  Value pitch;
  Value s;
  Value h;  ///< The distance from the axis of the torus, over the major radius.
  Value field;
  Value field_r;
  Value field_theta;
  Value b_poloidal;
  Value b_poloidal_r;
  Value b_axial;
  Value b_axial_r;
  Value b_axial_theta;
  /// The Jacobian is (1 + v `tilt`) / `over_volume`.
  Value over_volume;
  Value tilt;
};

/// Arrays over r. The first are the members of a TorusSurface. The others give the motion across
/// the plane in cells, without that from ψ and μ:
///   (1 + v tilt) dr/dt = v² `radial_bend` sin θ,
///   (1 + v tilt) dθ/dt = v `transit` + v² (`poloidal_bend` + `poloidal_bend_cos` cos θ),
///   tilt = `mean_tilt` + `tilt_cos` cos θ.
/// Their slopes over a cell follow them, in the same order.
enum TorusRingPart {
  radial_bend = 5,
  transit,
  poloidal_bend,
  poloidal_bend_cos,
  mean_tilt,
  tilt_cos,
  torus_ring_values,
  to_ring_slope = torus_ring_values - radial_bend,
  torus_ring_parts = torus_ring_values + to_ring_slope
};

/// Arrays over a plane. Without ψ and μ, (1 + v tilt) dz/dt = v `axial_speed` + v² `axial_bend`.
enum TorusNodePart { node_tilt, axial_speed, axial_bend, torus_node_parts };

/// A torus on a grid, and the tables of its field.
struct TorusGrid {
  PolarGrid grid;
  double curvature = 0;  ///< One over the major radius.
  double layer_spacing = 0;
  double lowest_v = 0;
  double v_spacing = 0;
  int velocities = 0;
  const double* tables = nullptr;

  /// `surface_at` takes any radius between the walls.
  std::vector<double> tabulate(const std::function<TorusSurface<double>(double)>& surface_at) const;
  TorusGrid with(const double* bound) const {
    TorusGrid torus = *this;
    torus.tables = bound;
    return torus;
  }

  VLASTA_FORMULA double v(int node) const { return lowest_v + node * v_spacing; }
  VLASTA_FORMULA double cosine(int row) const { return tables[2L * row]; }
  VLASTA_FORMULA double sine(int row) const { return tables[2L * row + 1]; }
  template <class Value>
  VLASTA_FORMULA Value of_ring(int part, std::int64_t ring) const {
    return fetch<Value>(tables + (2 * grid.angles + part * grid.radii) + ring);
  }
  template <class Value>
  VLASTA_FORMULA Value of_node(TorusNodePart part, std::int64_t node) const {
    return of_ring<Value>(torus_ring_parts, part * grid.plane() + node);
  }
  template <class Value>
  VLASTA_FORMULA TorusSurface<Value> surface(std::int64_t ring) const {
    return {of_ring<Value>(0, ring), of_ring<Value>(1, ring), of_ring<Value>(2, ring),
            of_ring<Value>(3, ring), of_ring<Value>(4, ring)};
  }
  template <class Value>
  VLASTA_FORMULA TorusPoint<Value> point(int row, std::int64_t ring) const {
    return {surface<Value>(ring), curvature, cosine(row), sine(row)};
  }
};

}  // namespace vlasta::inline codelets
