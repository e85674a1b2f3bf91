#pragma once

#include <cmath>
#include <functional>

#include "solver/config/setting.hpp"

namespace vlasta::inline models::flux_tube {

/// The magnetic field at one θ. With k = kx + `twist` ky, a wave has
///   k⊥² = normal k² + binormal ky²,   G = radial_drift k + gradient_drift ky,
/// and C likewise.
struct LinePoint {
  double field = 1;
  double along = 1;   ///< b·∇θ
  double normal = 1;  ///< |∇r|²
  double binormal = 1;
  double twist = 0;
  double radial_drift = 0;
  double gradient_drift = 0;
  double curvature_drift = 0;

  double k_squared(double kx, double ky) const {
    return normal * std::pow(kx + twist * ky, 2) + binormal * ky * ky;
  }
  double gradient(double kx, double ky) const {
    return radial_drift * (kx + twist * ky) + gradient_drift * ky;
  }
  double curvature(double kx, double ky) const {
    return radial_drift * (kx + twist * ky) + curvature_drift * ky;
  }
};

/// A field line, which repeats at each turn but for its twist.
struct Geometry {
  double shear = 0;  ///< The twist gains 2π times this in a turn.
  double major_radius = 1;
  std::function<LinePoint(double theta)> at;
};

/// Lengths are in the config's unit, and slopes are along r.
struct Surface {
  double q = 1;
  double shear = 0;
  double major_radius = 1;
  double minor_radius = 0;
  double alpha = 0;
  double shift = 0;
  double elongation = 1;
  double elongation_slope = 0;
  double triangularity = 0;
  double triangularity_slope = 0;
  double beta_slope = 0;
  double field_radius = 1;  ///< Where the toroidal field is 1.
};

Geometry sheared_slab(const Surface& surface);
Geometry s_alpha(const Surface& surface);
/// Empty if the surface crosses itself or its neighbours.
std::optional<Geometry> miller(const Surface& surface);
/// From the `points` of one turn, at rising `angles` from −π to π.
Geometry interpolated(std::vector<double> angles, std::vector<LinePoint> points,
                      double major_radius);

/// `file` is the config's own, beside which a table of coefficients lies.
Geometry read_geometry(const Setting& table, const std::string& file);

}  // namespace vlasta::inline models::flux_tube
