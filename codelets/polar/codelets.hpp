#pragma once

#include <memory>

#include "codelets/common/simd.hpp"
#include "codelets/polar/balance.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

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
  const double* own_profiles(In profiles) const {
    return profiles.data() + std::int64_t{first_plane} * bind(nullptr).grid.radii;
  }
  const double* psi_in(In flow, bool has_areas = false) const {
    const PlaneSweep sweep = bind(nullptr);
    return flow.data() + (has_areas ? 0 : flow.size() / flow_parts * stream_function) +
           std::int64_t{sweep.rows(block).begin} * sweep.grid.radii;
  }
  PlaneBalance balance(In flow, In reference, Weighing weighing) const {
    const PlaneSweep sweep = bind(nullptr);
    return {sweep.grid,
            layers,
            sweep.rows(block).size(),
            psi_in(flow, weighing == Weighing::by_areas),
            own_profiles(reference),
            weighing < Weighing::only};
  }
};

inline LineBlocks line_blocks(const Many<In>& buffers) {
  LineBlocks blocks;
  for (int index = 0; index < buffers.size(); ++index) blocks.of[index] = buffers[index].data();
  return blocks;
}

/// With `profiles`, it also balances each plane.
struct SweepPolar {
  static constexpr const char* name = "sweep_polar";
  PlaneBlock planes;

  double bytes() const { return 6 * planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<InOut> tiles, In tables, In feet, In outside, In flow,
           Many<In> profiles) const {
    const PlaneSweep sweep = planes.bind(tables.data());
    const Strip f = planes.shape.of(tiles);
    if (profiles.size() == 0) return sweep_planes(device, sweep, planes.feet_in(feet, outside), f);
    sweep_and_balance(device, sweep, planes.feet_in(feet, outside), f, planes.psi_in(flow),
                      planes.own_profiles(profiles[0]));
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

struct WeighPlanes {
  static constexpr const char* name = "reduction_planes";
  PlaneBlock planes;
  Weighing weighing;

  double bytes() const { return planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, In flow, In reference, InOut sums) const {
    const FlushDenormals flushing;
    planes.balance(flow, reference, weighing)
        .weigh(device, planes.shape.of(tiles), weighing, sums.data());
  }
};

struct BalancePlanes {
  static constexpr const char* name = "interpolation_balance";
  PlaneBlock planes;
  Weighing weighing;

  double bytes() const { return 2 * planes.shape.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> sums, In flow, In reference, Many<InOut> tiles) const {
    const FlushDenormals flushing;
    planes.balance(flow, reference, weighing)
        .restore(device, planes.shape.of(tiles), weighing, line_blocks(sums), sums.size());
  }
};

}  // namespace vlasta::inline codelets
