#pragma once

#include "codelets/displacement/shears.hpp"
#include "codelets/source/sweep.hpp"
#include "solver/array/halo.hpp"

namespace vlasta::inline operators {

/// A change of f that is made in the same pass as its moments are summed.
struct SourcePass {
  SourceLayout layout;
  Buffer& tables;
  Buffer& shape;
  Summed when;
};

/// How a group of axes is swept.
struct SweepScheme {
  Interpolation interpolation = Interpolation::spline3;
  bool keeps_positive = false;
  IrregularGroup irregular = {};
  /// Whether a GPU may write beside the tiles, which is faster and takes memory.
  bool uses_spares = true;
  int moved_axes = max_group_axes;  ///< No force acts along the later ones.
  /// Whether a kick's force is FieldArrays, with a magnetic field. Its axes must be even, and whole
  /// on the rank that kicks.
  bool is_magnetised = false;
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
  VelocityNodes velocities;  ///< For shears.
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
  void measure(const TaskOptions& options, const Rates& rates, Buffer& velocities, Buffer& moments,
               const SourcePass* source = nullptr);

  /// For a strip whose items lie side by side.
  void kick(const TaskOptions& options, const Rates& rates, Buffer& field, Buffer& outflow);

 private:
  void kick_by_shears(const TaskOptions& options, const Rates& rates, Buffer& field,
                      Buffer& outflow);
  /// Returns where the displacements lie in `cells_`.
  Rates displace(const TaskOptions& options, Rates rates, Buffer& source);
  void shift_by_stages(const TaskOptions& options, const Rates& cells, const Buffers& lines,
                       const Buffers& outflow);

  Runtime& runtime_;
  SweepMethod& method_;
  RowWithHalos tiles_;
  MirrorImages images_;
  std::shared_ptr<const SweptStrip> strip_;
  std::optional<Buffer> cells_;
  std::optional<Buffer> wall_losses_;
  std::deque<Buffer> transposed_;
};

/// Sweeps a row of tiles by a `method` that may lack its slower axes. The shape of `tiles` leaves
/// out the halos.
void kick_parts(SweepMethod& method, const RowWithHalos& tiles, bool begins_kick,
                const TaskOptions& options, const Rates& rates, Buffer& field, Buffer& outflow);

}  // namespace vlasta::inline operators
