#pragma once

#include "codelets/collision/whole_lines.hpp"
#include "codelets/common/box.hpp"
#include "codelets/common/for_each.hpp"

namespace vlasta::inline codelets {

/// Arrays over the items: the decay, the height of the Maxwellian, and then its factor at each node
/// of each axis.
struct MaxwellianTable {
  using Value = double;
  struct Line {};
  struct Array {
    double* first;
    std::int64_t step;

    VLASTA_FORMULA double& operator[](int node) const { return first[node * step]; }
  };
  enum Row { decay, height, factors };

  double* values;
  std::int64_t batch;

  VLASTA_FORMULA static int first_row_of(const Collision& collision, int axis) {
    int row = factors;
    for (int before = 0; before < axis; ++before) row += collision.axes[before].points;
    return row;
  }
  VLASTA_FORMULA double* row(int index) const { return values + index * batch; }
};

struct FitMaxwellian {
  Collision collision;
  const double* sums;  ///< Of 1, each velocity and v², over `cell`.
  double cell;
  MaxwellianTable table;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t item) const {
    const int axis = static_cast<int>(row);
    double integrals[fluid_integrals] = {};
    for (int sum = 0; sum <= collision.dimensions + 1; ++sum) {
      integrals[sum > collision.dimensions ? fluid_integrals - 1 : sum] =
          cell * sums[sum * table.batch + item];
    }
    const Fluid<double> fluid(collision, axis, integrals, collision.frequency[item]);
    WholeLines<MaxwellianTable> team(table, collision, axis);
    MaxwellianTable::Array factor{table.row(MaxwellianTable::first_row_of(collision, axis)) + item,
                                  table.batch};
    sample_maxwellian(team, fluid, factor);
    if (axis > 0) return;
    table.row(MaxwellianTable::decay)[item] = fluid.decay;
    table.row(MaxwellianTable::height)[item] = (1 - fluid.decay) * fluid.density;
  }
};

template <class Real>
struct RelaxTile {
  Real* tile;
  std::int64_t stride;
  Box box;
  int first_point;
  MaxwellianTable table;
  int first_rows[max_group_axes];  ///< An axis that the grid lacks has 0.

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t item) const {
    double height = table.row(MaxwellianTable::height)[item];
    for (int axis = 0; axis < max_group_axes; ++axis) {
      const int node = box.node_of(first_point + static_cast<int>(row), axis);
      const double factor = table.row(first_rows[axis] + node)[item];
      height *= first_rows[axis] > 0 ? factor : 1;
    }
    Real& f = tile[row * stride + item];
    f = static_cast<Real>(table.row(MaxwellianTable::decay)[item] * f + height);
  }
};

/// BGK's collisions on a row of tiles that has a box of the velocities, from the sums over all.
struct RelaxBox {
  static constexpr const char* name = "collision";
  Collision collision;
  StripShape shape;
  Box box;
  int first_item = 0;
  double cell = 0;

  static std::size_t scratch_size(const Collision& collision, std::size_t batch) {
    return MaxwellianTable::first_row_of(collision, collision.dimensions) * batch;
  }
  /// A node of the Maxwellian takes about as long as moving 100 bytes.
  double bytes() const {
    return 2 * shape.bytes() + 100 * static_cast<double>(scratch_size(collision, shape.batch));
  }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In frequency, In sums) const {
    FitMaxwellian fit{collision, sums.data(), cell, {device.scratch.data(), shape.batch}};
    fit.collision.tables = tables.data();
    fit.collision.frequency = frequency.data() + first_item;
    for_each(device, collision.dimensions, shape.batch, fit);
    with_precision(shape.precision, [&]<class Real>() {
      RelaxTile<Real> relax{nullptr, shape.point_step, box, 0, fit.table, {}};
      for (int axis = 0; axis < collision.dimensions; ++axis)
        relax.first_rows[axis] = MaxwellianTable::first_row_of(collision, axis);
      for (int tile = 0; tile < tiles.size(); ++tile) {
        relax.tile = values_in<Real>(tiles[tile].data());
        relax.first_point = shape.first_point[tile];
        for_each(device, shape.points_in(tile), shape.batch, relax);
      }
    });
  }
};

}  // namespace vlasta::inline codelets
