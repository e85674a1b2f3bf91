#pragma once

#include "codelets/common/for_each.hpp"
#include "codelets/displacement/codelet.hpp"
#include "codelets/displacement/gyration.hpp"

namespace vlasta::inline codelets {

/// The nodes of the velocity axes.
struct VelocityNodes {
  int axes = 0;
  double lowest[max_group_axes] = {};
  double spacing[max_group_axes] = {1, 1, 1};
};

/// Writes a Gyration as shears, exactly: along x, y and x, or along x, y, z, y and x. The outer two
/// leave a motion of the other velocities that is again in Cayley's form.
struct MakeShears {
  FieldArrays field;
  VelocityNodes nodes;
  double impulse;
  double* table;
  std::int64_t batch;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t item) const {
    const Gyration gyration(field.magnetic(item), impulse);
    const Triple turn = gyration.turn();
    const Triple push = gyration.push(field.electric(item));
    const int last = shear_count(nodes.axes) - 1;
    keep(0, item, push.x, turn.z, -turn.y);
    keep(last, item, push.x, turn.z, -turn.y);

    // The inverse of 1 + p pᵀ, where p has the slopes of those shears.
    const double determinant = 1 / (1 + turn.y * turn.y + turn.z * turn.z);
    const double yy = 1 - turn.z * turn.z * determinant;
    const double zz = 1 - turn.y * turn.y * determinant;
    const double yz = turn.y * turn.z * determinant;
    const double scale = 2 / (1 + turn.x * turn.x * determinant);
    const auto move_by = [&](double y, double z) {
      const Triple free{0, yy * y + yz * z, yz * y + zz * z};
      return Triple{0, free.y + turn.x * (yy * free.z - yz * free.y),
                    free.z + turn.x * (yz * free.z - zz * free.y)} *
             scale;
    };
    const Triple at_rest = move_by(push.y, push.z);
    const Triple with_x = move_by(-turn.z, turn.y);
    if (nodes.axes == 2) return keep(1, item, at_rest.y, with_x.y, 0);

    const double first_slope = (turn.x * determinant - yz) / zz;
    const double middle_slope = -turn.x * zz * scale;
    const double last_slope = (turn.x * determinant + yz) / zz;
    const auto along_y = [&](const Triple& move) { return (move.y - last_slope * move.z) / 2; };
    const auto along_z = [&](const Triple& move) { return move.z - middle_slope * along_y(move); };
    keep(1, item, along_y(at_rest), along_y(with_x), first_slope);
    keep(2, item, along_z(at_rest), along_z(with_x), middle_slope);
    keep(3, item, along_y(at_rest), along_y(with_x), last_slope);
  }

 private:
  /// A shear that adds `at_rest` and these multiples of the two other velocities.
  VLASTA_FORMULA void keep(int stage, std::int64_t item, double at_rest, double of_first,
                           double of_second) const {
    const int axis = sheared_axis(stage, shear_count(nodes.axes));
    const int first = axis == 0 ? 1 : 0;
    const int second = axis == 2 ? 1 : 2;
    const double cells = -1 / nodes.spacing[axis];
    double* own = table + std::int64_t{arrays_a_shear} * stage * batch + item;
    own[0] = cells * (at_rest + of_first * nodes.lowest[first] + of_second * nodes.lowest[second]);
    own[batch] = cells * of_first * nodes.spacing[first];
    own[2 * batch] = cells * of_second * nodes.spacing[second];
  }
};

/// Writes the shears of a kick, as `Displacement::sheared` reads them. `rates` are those of the
/// kick with E alone, and B follows E in the field.
struct DisplaceShears {
  static constexpr const char* name = "displacement_shears";
  Rates rates;
  VelocityNodes nodes;
  int batch = 0;

  double bytes() const { return 8.0 * arrays_a_shear * shear_count(nodes.axes) * batch; }

  template <class Device>
  void run(Device& device, In field, Out table) const {
    const FieldArrays arrays{field.data() + rates.first_item,
                             static_cast<std::int64_t>(rates.axis_step), nodes.axes};
    for_each(device, 1, batch,
             MakeShears{arrays, nodes, -rates.scale[0] * nodes.spacing[0], table.data(), batch});
  }
};

}  // namespace vlasta::inline codelets
