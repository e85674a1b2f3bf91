#pragma once

#include <cstddef>

#include "codelets/common/runge_kutta.hpp"
#include "codelets/flux_tube/grid.hpp"
#include "runtime/devices.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

enum class StageSums {
  none,
  sources,  ///< The charge, and with A the current.
  moments,  ///< The TubeMoments of each species, with a loss of 0.
  moments_and_loss
};

/// The steps of a Runge-Kutta stage that follow the bracket. A fused task takes all three.
struct StageParts {
  bool rate = true;     ///< Replaces the bracket in the target by the rate, less the drift of g.
  bool advance = true;  ///< Replaces that by the next stage's g, which drifts exactly.
  StageSums sums = StageSums::sources;  ///< Of the target.
};

/// A stage of one block of waves, for whole rings, and with collisions for whole species.
struct TubeStage {
  TubeGrid grid;
  RungeKuttaStage stage;
  StageParts parts;
  bool has_bracket = true;
  Range columns;  ///< Of a plane.
  Range rings;
  std::int64_t field_stride = 0;  ///< Of the rows of the field and of the sums.
  double damping_factor = 1;      ///< On the table of the hyperviscosity.

  /// A rate reads the last array that this counts, and an advance may read all of them.
  VLASTA_FORMULA int sources() const { return parts.rate || parts.advance ? stage.index + 1 : 0; }
  /// Whether the formula reads array `index` at the point that it writes.
  VLASTA_FORMULA bool reads(int index) const {
    if (index >= sources()) return false;
    return index == stage.index || (parts.advance && (index == 0 || stage.is_last()));
  }
  VLASTA_FORMULA bool reads_target() const { return has_bracket || !parts.rate; }
  VLASTA_FORMULA bool writes_target() const { return parts.rate || parts.advance; }
};

/// Each strip is a row of tiles, whose points are the planes of the stage's rings.
template <class Real>
struct StageArrays {
  StripOf<Real> sources[RungeKuttaStage::count];
  StripOf<Real> target;
  const double* tables = nullptr;
  const double* field = nullptr;
  double* sums = nullptr;
};

/// The part of a stage that a device takes through all its steps at once, and its scratch: rows of
/// h / F, then of what its terms share, then of sums over v.
struct StagePanel {
  int columns = 0;
  int rings = 0;

  /// For a block of `all_columns`.
  static StagePanel for_cpu(const TubeGrid& grid, int all_columns);
  static StagePanel for_gpu(const TubeGrid& grid, int all_columns, int all_rings);

  static VLASTA_FORMULA int h_points(const TubeGrid& grid) {
    return grid.z_points + (grid.is_uniform ? 0 : 2 * line_reach);
  }
  std::size_t h_rows(const TubeGrid& grid) const {
    return 1UL * rings * h_points(grid) * grid.v_points;
  }
  std::size_t shared_rows(const TubeGrid& grid) const {
    return grid.is_uniform ? h_rows(grid) : 3UL * grid.z_points * divide_up(rings, grid.mu_points);
  }
  std::size_t sum_rows(const TubeGrid& grid) const {
    return 1UL * rings * grid.z_points * tube_moments;
  }
  std::int64_t pitch(const TubeGrid& grid) const { return padded_stride(columns, grid.precision); }
  std::size_t scratch_size(const TubeGrid& grid) const;
};

template <class Real>
void run_stage(Cpu& device, const TubeStage& stage, const StagePanel& panel,
               const StageArrays<Real>& arrays);
template <class Real>
void run_stage(Cuda& device, const TubeStage& stage, const StagePanel& panel,
               const StageArrays<Real>& arrays);

}  // namespace vlasta::inline codelets
