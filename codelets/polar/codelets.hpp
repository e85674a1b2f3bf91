#pragma once

#include <memory>

#include "codelets/polar/plane_sweep.hpp"
#include "runtime/access.hpp"

namespace vlasta {

/// The strip of one block of lines, or of whole planes.
struct PlaneBlock {
  const PlanePlan& plan;
  StripShape shape;
  int layers = 1;
  int blocks = 1;
  int block = 0;
  int first_plane = 0;  ///< Among those of the values outside.

  PlaneSweep bind(const double* tables) const {
    return plan.bind(tables, layers, shape.points(), blocks);
  }
  PlaneFeet feet_in(In feet, In outside) const {
    return {feet.data(), feet.data() + shape.batch, outside.data() + 2L * first_plane};
  }
};

inline LineBlocks line_blocks(const Many<In>& buffers) {
  LineBlocks blocks;
  for (int index = 0; index < buffers.size(); ++index) blocks.of[index] = buffers[index].data();
  return blocks;
}

struct SweepPolar {
  static constexpr const char* name = "sweep_polar";
  PlaneBlock planes;

  double bytes() const { return 6 * planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In feet, In outside) const {
    sweep_planes(device, planes.bind(tables.data()), planes.feet_in(feet, outside),
                 planes.shape.of(tiles));
  }
};

/// `opposite` is empty, unless it is a disc in several blocks.
struct PrepareRadial {
  static constexpr const char* name = "spline_radial";
  PlaneBlock planes;

  double bytes() const { return 2 * planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, Many<In> opposite, In tables, Out rows) const {
    prepare_rows(device, planes.bind(tables.data()), planes.block, planes.shape.of(tiles),
                 planes.shape.of(opposite.size() > 0 ? opposite : tiles), rows.data());
  }
};

struct PreparePoloidal {
  static constexpr const char* name = "spline_poloidal";
  PlaneBlock planes;

  double bytes() const { return 2 * planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> rows, In tables, Out columns) const {
    prepare_columns(device, planes.bind(tables.data()), planes.block, line_blocks(rows),
                    columns.data());
  }
};

struct InterpolatePolar {
  static constexpr const char* name = "interpolation_polar";
  PlaneBlock planes;

  double bytes() const { return 2 * planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> columns, In feet, In outside, Many<InOut> tiles) const {
    interpolate_planes(device, planes.bind(nullptr), planes.block, line_blocks(columns),
                       planes.feet_in(feet, outside), planes.shape.of(tiles));
  }
};

}  // namespace vlasta
