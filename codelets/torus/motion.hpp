#pragma once

#include "codelets/torus/geometry.hpp"

namespace vlasta::inline codelets {

/// The motion that ψ and μ cause, times 1 + v tilt, in cells for each unit of time. Along v it is
/// `kick_at_rest` + v `kick_slope`.
enum MotionPart {
  kick_at_rest,
  radial_motion,
  poloidal_motion,
  axial_motion,
  kick_slope,
  motion_parts
};

/// The motion of one level of μ. It starts with an array over space of the largest |dv/dt|. The
/// layers of its parts are padded, since a line along z reads them all.
struct TorusMotion {
  std::int64_t plane = 0;
  std::int64_t layer_step = 0;
  int layers = 0;
  double* values = nullptr;

  TorusMotion(const PolarGrid& grid, int layer_count, const double* first = nullptr)
      : plane(grid.plane()),
        layer_step(padded_stride(static_cast<int>(plane))),
        layers(layer_count),
        values(const_cast<double*>(first)) {}

  VLASTA_FORMULA std::int64_t part_step() const { return layers * layer_step; }
  std::size_t size() const { return (1 + motion_parts) * part_step(); }
  VLASTA_FORMULA double* of(MotionPart part, int layer) const {
    return values + (1 + part) * part_step() + layer * layer_step;
  }
};

/// For the layers of one z block. Rows count θ fastest. Without a `flow`, ψ is 0.
struct MakeMotion {
  static constexpr bool may_repeat = true;
  TorusGrid torus;
  double mu;
  Range layers;
  const double* flow;
  TorusMotion motion;

  template <class Value = double>
  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t ring) const {
    const PolarGrid& grid = torus.grid;
    const int row = static_cast<int>(line) % grid.angles;
    const int layer = layers.begin + static_cast<int>(line) / grid.angles;
    const auto of_flow = [&](FlowPart part) {
      return flow != nullptr ? fetch<Value>(flow + part * (layers.size() * grid.plane()) +
                                            line * grid.radii + ring)
                             : Value{};
    };
    const TorusPoint<Value> at = torus.point<Value>(row, ring);
    // The gradient of W = μB + ψ.
    const Value w_r = (mu * at.field_r + of_flow(poloidal_flow)) * at.over_volume;
    const Value w_theta = (mu * at.field_theta - at.r * of_flow(radial_flow)) * at.over_volume;
    const Value w_z = -of_flow(parallel_field) * at.over_volume;
    const Value at_rest = -(at.pitch * w_theta + at.r / at.h * w_z);
    const Value slope = at.b_axial_r * w_theta - at.b_axial_theta * w_r - at.b_poloidal_r * w_z;

    const std::int64_t node = std::int64_t{row} * grid.radii + ring;
    const auto keep = [&](MotionPart part, const Value& speed, double cell) {
      put<Value>(motion.of(part, layer) + node, speed * (1 / cell));
    };
    keep(kick_at_rest, at_rest, torus.v_spacing);
    keep(kick_slope, slope, torus.v_spacing);
    keep(radial_motion, at.b_poloidal * w_z - at.b_axial * w_theta, grid.spacing);
    keep(poloidal_motion, at.b_axial * w_r, grid.angle_step());
    keep(axial_motion, -at.b_poloidal * w_r, torus.layer_spacing);
    const auto size_at = [&](double v) {
      const Value rate = (at_rest + v * slope) / (1 + v * at.tilt);
      return larger<Value>(rate, -rate);
    };
    // With room for the midpoint's.
    put<Value>(motion.values + layer * motion.plane + node,
               1.1 * larger(size_at(torus.v(0)), size_at(torus.v(torus.velocities - 1))));
  }
};

}  // namespace vlasta::inline codelets
