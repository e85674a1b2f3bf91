#pragma once

#include <cstddef>

#include "codelets/common/lanes.hpp"
#include "codelets/common/runge_kutta.hpp"
#include "codelets/slab/grid.hpp"
#include "runtime/devices.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// The steps of a Runge-Kutta stage that follow the bracket. A fused task takes all three.
struct StageParts {
  bool rate = true;     ///< Replaces the bracket in the target by ∂h/∂t.
  bool advance = true;  ///< Replaces that by the next stage's h.
  int moments = 1;      ///< Sums the target to the first so many SlabMoments.
};

/// A stage of one block of waves, for whole μ.
struct SlabStage {
  SlabGrid grid;
  RungeKuttaStage stage;
  StageParts parts;
  bool has_bracket = true;
  Range columns;  ///< Of a plane.
  Range mus;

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

/// Each strip is a row of tiles, whose points are the planes of the stage's μ.
struct StageArrays {
  Strip sources[RungeKuttaStage::count];
  Strip target;
  const double* tables = nullptr;
  const double* field = nullptr;
  double* moments = nullptr;
};

/// All that the stage needs at one point, or at adjacent ones.
template <class Value>
struct StagePoint {
  Value target;
  Value own;
  Value start;
  Value dz_own;
  Value dy_phi;
  Value dz_phi;
  Value j0;
  Value damping;

  /// What the target then holds.
  VLASTA_FORMULA Value result(const SlabStage& stage, const VelocityNode& node) const {
    Value value = target;
    if (stage.parts.rate) {
      const double drive = 1 + stage.grid.eta * node.heat;
      value = -(value + node.v * (dz_own + j0 * dz_phi) + drive * (j0 * dy_phi) + damping * own);
    }
    return stage.parts.advance ? start + stage.stage.step() * value : value;
  }
};

/// The share of a point's `h` in a SlabMoment.
template <class Value>
VLASTA_FORMULA Value moment_term(int moment, const Value& h, const Value& j0,
                                 const VelocityNode& node) {
  if (moment == slab_square) return (node.share * h) * h;
  const double factor = moment == slab_density ? 1 : (moment == slab_flow ? node.v : node.heat);
  return (node.share * factor) * (j0 * h);
}

std::size_t cpu_stage_scratch(const SlabGrid& grid);
/// For so many μ, and rows of tiles that are `stride` long.
inline std::size_t cuda_stage_scratch(const SlabGrid& grid, int mus, std::int64_t stride) {
  return stride * grid.z_points * slab_moments * mus;
}

void run_stage(Cpu& device, const SlabStage& stage, const StageArrays& arrays);
void run_stage(Cuda& device, const SlabStage& stage, const StageArrays& arrays);

}  // namespace vlasta::inline codelets
