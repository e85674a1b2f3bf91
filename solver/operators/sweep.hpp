#pragma once

#include "codelets/sweep/codelets.hpp"
#include "solver/array/halo.hpp"

namespace vlasta::inline operators {

/// How a group of axes is swept.
struct SweepScheme {
  Interpolation interpolation = Interpolation::spline3;
  bool keeps_positive = false;
  IrregularGroup irregular = {};
  /// Whether a GPU may write beside the tiles, which is faster and takes memory.
  bool uses_spares = true;
};

/// A scheme, ready for tasks on the tiles of one array.
struct SweepMethod {
  /// The axes before `first_swept` only count lines.
  SweepMethod(const DistributedArray& array, const SweepScheme& scheme,
              std::span<const SweptAxis> axes, int first_swept = 0);

  Runtime& runtime;
  std::shared_ptr<const SweepPlan> plan;
  Buffer tables;
  bool fused;
  bool has_spares;
  bool kernels_are_loaded = false;
};

/// What a column of tiles sees in reflecting walls: a buffer for each block that they list.
struct MirrorImages {
  Mirrors mirrors = {};
  Buffers edges = {};
};

/// Submits the sweeps of one strip: one fused task, or a task for each step of the method.
class StripSweep {
 public:
  /// Reserves all that its tasks will need.
  StripSweep(SweepMethod& method, RowWithHalos tiles, MirrorImages images = {});

  /// For a strip whose points are contiguous. A drift's `moments` may be null.
  void drift(const TaskOptions& options, const Rates& rates, Buffer& velocities, Buffer* moments);
  void measure(const TaskOptions& options, const Rates& rates, Buffer& velocities, Buffer& moments);

  /// For a strip whose items lie side by side.
  void kick(const TaskOptions& options, const Rates& rates, Buffer& field, Buffer& outflow);

 private:
  void shift_by_stages(const TaskOptions& options, const Rates& rates, Buffer& source,
                       const Buffers& lines, const Buffers& outflow);

  Runtime& runtime_;
  SweepMethod& method_;
  RowWithHalos tiles_;
  MirrorImages images_;
  std::shared_ptr<const SweptStrip> strip_;
  std::optional<Buffer> cells_;
  std::optional<Buffer> wall_losses_;
  std::deque<Buffer> transposed_;
};

/// Shifts the lines of a row of tiles whose nodes are `stride` points apart, each by its own rate.
/// Those of successive lines are `rates.axis_step` apart. `method` has that one axis.
void kick_lines(SweepMethod& method, const RowWithHalos& tiles, int stride,
                const TaskOptions& options, const Rates& rates, Buffer& field, Buffer& outflow);

/// Sweeps a row of tiles by a `method` that may lack its slower axes. The shape of `tiles` leaves
/// out the halos.
void kick_parts(SweepMethod& method, const RowWithHalos& tiles, bool begins_kick,
                const TaskOptions& options, const Rates& rates, Buffer& field, Buffer& outflow);

}  // namespace vlasta::inline operators
