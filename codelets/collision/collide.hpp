#pragma once

#include <algorithm>
#include <cstddef>

#include "codelets/collision/operator.hpp"
#include "codelets/collision/tables.hpp"
#include "codelets/common/strip.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// The collisions of a species with itself, for a time `dt`, at each item of a strip.
struct Collision {
  CollisionOperator kind = CollisionOperator::bgk;
  int dimensions = 0;
  CollisionAxis axes[max_group_axes];
  double dt = 0;
  const double* tables = nullptr;
  /// For each item, and readable for `lane_block` more.
  const double* frequency = nullptr;

  VLASTA_FORMULA int points() const { return axes[0].points * axes[1].points * axes[2].points; }
  VLASTA_FORMULA int lines(int axis) const { return points() / axes[axis].points; }
  /// Where a line along the first axis lies on another.
  VLASTA_FORMULA int node_of_line(int axis, int line) const {
    return axis == 1 ? line % axes[1].points : line / axes[1].points;
  }
  VLASTA_FORMULA int longest_axis() const {
    return std::max(axes[0].points, std::max(axes[1].points, axes[2].points));
  }
};

/// For a strip with all velocities, whose items lie side by side.
template <class Real>
void collide(Cpu& device, const Collision& collision, const StripOf<Real>& strip);
template <class Real>
void collide(Cuda& device, const Collision& collision, const StripOf<Real>& strip);

/// Spares the first step the milliseconds that this takes.
void load_collision_kernels(Cuda& device, Precision precision);

std::size_t cpu_collision_scratch(const Collision& collision);
std::size_t cuda_collision_scratch(const Collision& collision, int batch);

struct Collide {
  static constexpr const char* name = "collision";
  Collision collision;
  StripShape shape;
  int first_item = 0;

  double bytes() const { return 3 * shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In frequency) const {
    Collision bound = collision;
    bound.tables = tables.data();
    bound.frequency = frequency.data() + first_item;
    with_precision(shape.precision,
                   [&]<class Real>() { collide(device, bound, shape.of<Real>(tiles)); });
  }
};

}  // namespace vlasta::inline codelets
