#pragma once

#include <algorithm>
#include <cstddef>

#include "codelets/common/strip.hpp"
#include "codelets/displacement/foot.hpp"
#include "codelets/interpolation/scheme.hpp"
#include "codelets/irregular/irregular_sweep.hpp"
#include "codelets/spline/swept_axis.hpp"
#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

/// The shapes of the kernels' own loops. They change the speed, and the order of some sums.
struct KernelShape {
  int cpu_panel = 16;
  int cpu_unroll = 4;
  int cuda_threads = 128;
  int cuda_march = 512;
};

/// Shifting every line of a strip along the axes of its group.
struct Sweep {
  Interpolation scheme = Interpolation::spline3;
  int dimensions = 0;
  SweptAxis axes[max_group_axes];
  Displacement displacement;
  KernelShape shape;

  /// The stages that it takes. Without shears, a stage is the axis of that number.
  Range swept;
  bool prepares = true;
  bool interpolates = true;
  IrregularSweep irregular = {};
  /// Whether f is kept non-negative. The slowest axis then goes first, since a spline's halo holds
  /// sums of rows, which only a linear shift along another axis would keep right.
  bool positive = false;

  bool has_shears = false;
  int end_stage = 0;  ///< Of all the sweeps of its group.

  VLASTA_FORMULA int axis_of(int stage) const {
    return has_shears ? sheared_axis(stage, end_stage) : stage;
  }
  /// The displacement of one of the `lines` of a stage's axis.
  VLASTA_FORMULA double cells(int stage, int item, int line) const {
    if (!has_shears) return displacement.cells(stage, item);
    const int nodes = axes[axis_of(stage) == 0 ? 1 : 0].points;
    return displacement.sheared(stage, item, line % nodes, line / nodes);
  }

  VLASTA_FORMULA bool is_reversed() const { return positive && !has_shears; }
  VLASTA_FORMULA int stage_at(int turn) const {
    if (!is_reversed()) return swept.begin + turn;
    // What a mirror shows was copied before the sweep.
    if (irregular.has_walls && swept.begin == 0) return turn == 0 ? 0 : swept.end - turn;
    return swept.end - 1 - turn;
  }
  VLASTA_FORMULA int axis_at(int turn) const { return axis_of(stage_at(turn)); }
  /// Whether it takes the first, or the last, of its group's turns.
  bool begins_group() const { return is_reversed() ? swept.end == end_stage : swept.begin == 0; }
  bool ends_group() const { return is_reversed() ? swept.begin == 0 : swept.end == end_stage; }

  VLASTA_FORMULA const SweptAxis& slowest() const { return axes[dimensions - 1]; }
  VLASTA_FORMULA bool solves_splines() const { return prepares && slowest().spline.bands > 0; }
  VLASTA_FORMULA bool spills() const {
    return axes[0].spills() || axes[1].spills() || axes[2].spills();
  }
  /// And uniform.
  bool is_periodic() const {
    return axes[0].periodic && axes[1].periodic && axes[2].periodic && !irregular.takes_any();
  }
  int longest_axis() const { return std::max({axes[0].points, axes[1].points, axes[2].points}); }
  /// How many points apart neighbours along `axis` are.
  VLASTA_FORMULA int stride(int axis) const {
    return (axis > 0 ? axes[0].points : 1) * (axis > 1 ? axes[1].points : 1) *
           (axis > 2 ? axes[2].points : 1);
  }
  VLASTA_FORMULA int points() const { return stride(max_group_axes); }
  VLASTA_FORMULA int lines(int axis) const { return points() / axes[axis].points; }
  VLASTA_FORMULA int first_point_of_line(int axis, int line) const {
    return line % stride(axis) + line / stride(axis) * stride(axis + 1);
  }
  /// Outflow along the inner axes of a halo is its owner's to count.
  VLASTA_FORMULA bool counts_outflow(int axis, int first_point) const {
    return axes[axis].spills() && (axis == dimensions - 1 ||
                                   slowest().kept.contains(first_point / stride(dimensions - 1)));
  }
  VLASTA_FORMULA bool has_halo() const { return slowest().kept.size() != slowest().points; }
};

/// Where a sweep leaves its sums; any may be null.
struct SweepSums {
  /// For each item, what left through open ends. A sweep that does not begin its group adds to
  /// it.
  double* outflow = nullptr;
  /// The moments of the result, as `sum_moments` gives them; the displacement's rates are the
  /// velocities. Only for strips whose points are contiguous.
  double* moments = nullptr;
  /// For each item, `Crossing::counted` at the low and the high wall of the first axis.
  double* walls = nullptr;
};

/// Lets a GPU kernel write its result beside its input.
template <class Real>
class SpareTiles {
 public:
  virtual ~SpareTiles() = default;
  /// The strip with its own tiles, not its halos, replaced by spares.
  virtual StripOf<Real> spares() = 0;
  /// Makes the spares the strip's tiles.
  virtual void commit() = 0;
};

template <class Real>
void sweep(Cpu& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums);
/// With `spare` null it works in place, which is slower for the local schemes.
template <class Real>
void sweep(Cuda& device, const Sweep& sweep, const StripOf<Real>& strip, SweepSums sums,
           std::type_identity_t<SpareTiles<Real>>* spare);

std::size_t cpu_sweep_scratch(const Sweep& sweep, const StripShape& strip);
std::size_t cuda_sweep_scratch(const Sweep& sweep, const StripShape& strip);
}  // namespace vlasta::inline codelets
