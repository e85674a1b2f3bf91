#include <algorithm>
#include <array>
#include <numbers>

#include "codelets/common/portable.hpp"
#include "solver/models/flux_tube/geometry.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

using std::numbers::pi;

constexpr std::array line_members{&LinePoint::field,          &LinePoint::along,
                                  &LinePoint::normal,         &LinePoint::binormal,
                                  &LinePoint::twist,          &LinePoint::radial_drift,
                                  &LinePoint::gradient_drift, &LinePoint::curvature_drift};

/// A point of Miller's surface. Each slope is along θ.
struct SurfacePoint {
  double radius;
  double radius_slope;
  double arc;       ///< The length of a step in θ.
  double jacobian;  ///< Of (R, z) over (r, θ).
  double upright;   ///< The part of the tangent along z.
  double curvature;

  SurfacePoint(const Surface& it, double theta) {
    const double skew = std::asin(it.triangularity);
    const double angle = theta + skew * std::sin(theta);
    const double turning = 1 + skew * std::cos(theta);
    const double r = it.minor_radius;
    radius = it.major_radius + r * std::cos(angle);
    radius_slope = -r * std::sin(angle) * turning;
    const double radius_bend =
        r * (std::sin(angle) * skew * std::sin(theta) - std::cos(angle) * turning * turning);
    const double height_slope = it.elongation * r * std::cos(theta);
    const double height_bend = -it.elongation * r * std::sin(theta);
    const double outward =
        it.shift + std::cos(angle) -
        r * std::sin(angle) * std::sin(theta) * it.triangularity_slope / std::cos(skew);
    const double upward = (it.elongation + r * it.elongation_slope) * std::sin(theta);
    arc = std::hypot(radius_slope, height_slope);
    jacobian = outward * height_slope - radius_slope * upward;
    upright = height_slope / arc;
    curvature = (radius_slope * height_bend - height_slope * radius_bend) / std::pow(arc, 3);
  }

  double normal() const { return arc / jacobian; }
};

/// The integral of evenly spaced values from the middle one, by the trapezium rule.
std::vector<double> integral_from_middle(const std::vector<double>& values, double step) {
  std::vector<double> sums(values.size());
  for (std::size_t at = 1; at < values.size(); ++at)
    sums[at] = sums[at - 1] + step * (values[at - 1] + values[at]) / 2;
  const double middle = sums[sums.size() / 2];
  for (double& sum : sums) sum -= middle;
  return sums;
}

}  // namespace

Geometry sheared_slab(const Surface& surface) {
  return {surface.shear, surface.major_radius, [=](double theta) {
            return LinePoint{.along = 1 / (surface.q * surface.major_radius),
                             .twist = surface.shear * theta};
          }};
}

Geometry s_alpha(const Surface& surface) {
  const double major = surface.major_radius;
  return {surface.shear, major, [=](double theta) {
            return LinePoint{.field = 1 / (1 + surface.minor_radius / major * std::cos(theta)),
                             .along = 1 / (surface.q * major),
                             .twist = surface.shear * theta - surface.alpha * std::sin(theta),
                             .radial_drift = -std::sin(theta) / major,
                             .gradient_drift = -std::cos(theta) / major,
                             .curvature_drift = -std::cos(theta) / major};
          }};
}

std::optional<Geometry> miller(const Surface& surface) {
  constexpr int cells = 4096;
  constexpr double step = 2 * pi / cells;
  const double current = surface.field_radius;
  std::vector<double> angles;
  double flux_slope = 0;
  for (int node = 0; node <= cells; ++node) {
    const SurfacePoint it(surface, angles.emplace_back(step * node - pi));
    if (!(it.jacobian > 0 && it.radius > 0)) return std::nullopt;
    if (node > 0) flux_slope += current / surface.q * it.jacobian / it.radius / cells;
  }
  const auto poloidal = [&](const SurfacePoint& it) {
    return flux_slope * it.normal() / it.radius;
  };
  const auto strength = [&](const SurfacePoint& it) {
    return std::hypot(current / it.radius, poloidal(it));
  };

  // The local shear has a part that the surface fixes, and one in proportion to the current's
  // slope.
  std::vector<LinePoint> points;
  std::vector<double> fixed;
  std::vector<double> free;
  for (const double theta : angles) {
    constexpr double apart = 1e-5;
    const SurfacePoint it(surface, theta);
    const double normal = it.normal();
    const double b = strength(it);
    const double bp = poloidal(it);
    const double b_slope =
        (strength({surface, theta + apart}) - strength({surface, theta - apart})) / (2 * apart);
    const double outward =
        -(it.curvature * bp * bp + current * current * it.upright / std::pow(it.radius, 3) +
          normal * surface.beta_slope / 2) /
        b;
    const double gradient_drift = outward / (normal * b);
    points.push_back(
        {.field = b,
         .along = bp / (b * it.arc),
         .normal = normal * normal,
         .binormal = std::pow(b / normal, 2),
         .radial_drift = -normal * current * b_slope / (it.arc * it.radius * std::pow(b, 3)),
         .gradient_drift = gradient_drift,
         .curvature_drift = gradient_drift + surface.beta_slope / (2 * b * b)});
    const double pitch = current * it.jacobian / (it.radius * normal);
    fixed.push_back(pitch * (2 * it.curvature - 2 * it.upright / it.radius +
                             normal * surface.beta_slope / (2 * bp * bp)));
    free.push_back(pitch * normal * std::pow(b / bp, 2));
  }
  fixed = integral_from_middle(fixed, step);
  free = integral_from_middle(free, step);
  const double shear = flux_slope * surface.q * surface.shear / surface.minor_radius;
  const double share =
      (2 * pi * shear - (fixed.back() - fixed.front())) / (free.back() - free.front());
  for (int node = 0; node <= cells; ++node) points[node].twist = fixed[node] + share * free[node];
  Geometry geometry = interpolated(std::move(angles), std::move(points), surface.major_radius);
  geometry.shear = shear;
  return geometry;
}

Geometry interpolated(std::vector<double> angles, std::vector<LinePoint> points,
                      double major_radius) {
  const double shear = (points.back().twist - points.front().twist) / (2 * pi);
  const auto at = [shear, angles = std::move(angles), points = std::move(points)](double theta) {
    constexpr int reach = 3;
    const int cells = static_cast<int>(angles.size()) - 1;
    const auto turns_of = [&](int node) { return (node - wrap(node, cells)) / cells; };
    const auto angle_of = [&](int node) {
      return angles[wrap(node, cells)] + 2 * pi * turns_of(node);
    };
    const double within = std::remainder(theta, 2 * pi);
    const int next = static_cast<int>(std::ranges::upper_bound(angles, within) - angles.begin());
    LinePoint sum{0, 0, 0, 0, shear * (theta - within)};
    for (int node = next - reach; node < next + reach; ++node) {
      double weight = 1;
      for (int other = next - reach; other < next + reach; ++other) {
        if (other != node)
          weight *= (within - angle_of(other)) / (angle_of(node) - angle_of(other));
      }
      for (const auto member : line_members)
        sum.*member += weight * points[wrap(node, cells)].*member;
      sum.twist += weight * 2 * pi * shear * turns_of(node);
    }
    return sum;
  };
  return {shear, major_radius, at};
}

}  // namespace vlasta::inline models::flux_tube
