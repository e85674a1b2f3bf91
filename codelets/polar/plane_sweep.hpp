#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "codelets/common/strip.hpp"
#include "codelets/interpolation/stencil.hpp"
#include "codelets/polar/grid.hpp"
#include "codelets/spline/clamped.hpp"
#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

inline constexpr int max_line_blocks = 64;
inline constexpr int plane_lanes = 8;

/// Interpolating (r, theta) planes at their feet. The planes are the points of a strip, whose items
/// are the nodes of some layers in z, or of one block of a layer's rows.
///
/// The planes of a layer share their feet. So their coefficients lie side by side, in groups of
/// `lanes`, and each load and each weight serves a whole group.
struct PlaneSweep {
  Interpolation scheme = Interpolation::spline3;
  PolarGrid grid;
  int taps = 0;
  /// On a disc, each row starts with this many nodes of the opposite one. A stencil that stopped at
  /// the centre would be unstable in a flow across it.
  int ghosts = 0;
  /// Where feet cross the walls, each row has `ghosts` and these, which repeat the values that an
  /// equilibrium has at the walls. Not-a-knot ends at the walls would be unstable.
  int outer_ghosts = 0;
  int layers = 1;
  int planes = 1;
  int lanes = 1;
  int blocks = 1;  ///< Of lines, in each plane. With several, there is one layer.
  SplineFactors radial;
  ClampedEnds ends;
  SplineFactors poloidal;

  VLASTA_FORMULA int row_length() const { return ghosts + grid.radii + outer_ghosts; }
  VLASTA_FORMULA int node_of_ghost(int ghost) const {
    return ghost < ghosts ? ghost : grid.radii + ghost;
  }
  /// Where a ghost takes its value, in a layer of the opposite rows or in the equilibrium.
  VLASTA_FORMULA int source_of_ghost(int row, int ghost) const {
    if (outer_ghosts > 0) return row * grid.radii + (ghost < ghosts ? 0 : grid.radii - 1);
    return opposite_row(row) * grid.radii + ghosts - ghost;
  }
  /// The group that holds them. An equilibrium has one layer.
  VLASTA_FORMULA int group_of_ghosts(int group) const {
    return outer_ghosts > 0 ? group % groups_a_layer() : group;
  }
  /// A disc has one block or an even number, so a row's opposite lies in the opposite block, here.
  VLASTA_FORMULA int opposite_row(int row) const {
    return blocks > 1 ? row : wrap(row + grid.angles / 2, grid.angles);
  }
  VLASTA_FORMULA int groups_a_layer() const { return divide_up(planes, lanes); }
  VLASTA_FORMULA int groups() const { return layers * groups_a_layer(); }
  /// A group that is not full repeats its last plane.
  VLASTA_FORMULA int plane_of(int group, int lane) const {
    return std::min(group % groups_a_layer() * lanes + lane, planes - 1);
  }

  VLASTA_FORMULA Range rows(int block) const {
    return blocks == 1 ? Range{0, grid.angles} : even_part(grid.angles, blocks, block);
  }
  VLASTA_FORMULA int block_of_row(int row) const { return ((row + 1) * blocks - 1) / grid.angles; }
  /// Where a row starts among the items of its block.
  VLASTA_FORMULA std::int64_t first_item(int group, int block, int row) const {
    return (std::int64_t{group / groups_a_layer()} * rows(block).size() + row) * grid.radii;
  }

  /// Blocks of columns overlap, so that each stencil lies in the block that it starts in.
  VLASTA_FORMULA int column_step() const { return divide_up(row_length() - taps + 1, blocks); }
  VLASTA_FORMULA int column_blocks() const {
    return divide_up(row_length() - taps + 1, column_step());
  }
  VLASTA_FORMULA Range columns(int block) const {
    return {block * column_step(), std::min((block + 1) * column_step() + taps - 1, row_length())};
  }

  /// Coefficients lie group by group and row by row. The first rows follow the last once more.
  struct Layout {
    int pitch;
    std::int64_t group_step;
    VLASTA_FORMULA std::int64_t at(int group, int row) const {
      return group * group_step + std::int64_t{row} * pitch;
    }
  };
  VLASTA_FORMULA Layout layout(int row_count, int column_count) const {
    const int pitch = (divide_up(column_count * lanes, lane_block) | 1) * lane_block;
    return {pitch, std::int64_t{row_count + taps - 1} * pitch};
  }
  VLASTA_FORMULA Layout row_layout() const {
    return layout(divide_up(grid.angles, blocks), row_length());
  }
  VLASTA_FORMULA Layout column_layout() const {
    return layout(grid.angles, column_step() + taps - 1);
  }
};

/// The coefficients of a plane, by blocks of rows or of columns.
struct LineBlocks {
  const double* of[max_line_blocks] = {};
};

/// The weights at one foot. `radial.offset` is the first column, or `-1 - wall` beyond a wall.
template <int Taps>
struct PlaneStencil {
  Stencil<Taps> radial;
  Stencil<Taps> poloidal;

  static VLASTA_FORMULA PlaneStencil at(Interpolation scheme, const PolarGrid& grid, int ghosts,
                                        double ring, double angle) {
    const bool is_low = !(ring >= 0);
    const bool is_high = ring > grid.radii - 1;
    const int row = static_cast<int>(angle);
    PlaneStencil stencil{
        make_stencil<Taps>(
            scheme, clamped_foot<Taps>(is_low || is_high ? 0 : ghosts + ring, ghosts + grid.radii)),
        make_stencil<Taps>(scheme, {row, angle - row})};
    stencil.radial.offset -= (is_low ? 1 : 0) + (is_high ? 2 : 0);
    stencil.poloidal.offset += stencil.poloidal.offset < 0 ? grid.angles : 0;
    return stencil;
  }

  /// `coefficient(row, column)` counts from the first of the stencil.
  template <class Coefficient>
  VLASTA_FORMULA auto apply(const Coefficient& coefficient) const {
    return poloidal.apply([&](int row) {
      return radial.apply([&](int column) { return coefficient(row, column); });
    });
  }
};

struct PlaneFeet {
  const double* rings = nullptr;
  const double* angles = nullptr;
  /// For each plane, what a foot takes beyond the inner and beyond the outer wall.
  const double* outside = nullptr;
};

/// The spline factors of a grid's planes.
class PlanePlan {
 public:
  /// Planes that `go_on` beyond the walls each have their own feet, and stencils of six taps.
  PlanePlan(Interpolation scheme, const PolarGrid& grid, bool go_on = false);

  /// What the kernels need in the memory of their device. Never empty.
  const std::vector<double>& tables() const { return tables_; }
  /// With the tables at this address, which may be null for sizes alone.
  PlaneSweep bind(const double* tables, int layers, int planes, int blocks) const;

 private:
  PlaneSweep sweep_;
  std::vector<double> tables_;
  std::size_t poloidal_at_ = 0;
  std::size_t ends_at_ = 0;
};

// The stages, for one block. For a local scheme the first two only rearrange the values.

void prepare_rows(Cpu& device, const PlaneSweep& sweep, int block, const Strip& f,
                  const Strip& opposite, double* rows);
void prepare_rows(Cuda& device, const PlaneSweep& sweep, int block, const Strip& f,
                  const Strip& opposite, double* rows);
/// With one block, `columns` may be the rows.
void prepare_columns(Cpu& device, const PlaneSweep& sweep, int block, const LineBlocks& rows,
                     double* columns);
void prepare_columns(Cuda& device, const PlaneSweep& sweep, int block, const LineBlocks& rows,
                     double* columns);
void interpolate_planes(Cpu& device, const PlaneSweep& sweep, int block, const LineBlocks& columns,
                        const PlaneFeet& feet, const Strip& f);
void interpolate_planes(Cuda& device, const PlaneSweep& sweep, int block, const LineBlocks& columns,
                        const PlaneFeet& feet, const Strip& f);

/// All three, in place, on whole planes.
void sweep_planes(Cpu& device, const PlaneSweep& sweep, const PlaneFeet& feet, const Strip& f);
void sweep_planes(Cuda& device, const PlaneSweep& sweep, const PlaneFeet& feet, const Strip& f);

std::size_t cpu_plane_scratch(const PlaneSweep& sweep);
/// A GPU takes this many layers at a time.
inline int cuda_layers_at_once(const PlaneSweep& sweep) {
  const std::int64_t a_layer = sweep.groups_a_layer() * sweep.row_layout().group_step;
  const auto most =
      static_cast<int>(std::clamp<std::int64_t>((1 << 27) / a_layer, 1, sweep.layers));
  return divide_up(sweep.layers, divide_up(sweep.layers, most));
}
inline std::size_t cuda_plane_scratch(const PlaneSweep& sweep) {
  return sweep.row_layout().group_step * sweep.groups_a_layer() * cuda_layers_at_once(sweep);
}

}  // namespace vlasta::inline codelets
