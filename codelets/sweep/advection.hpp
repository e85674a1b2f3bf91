#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "codelets/sweep/codelets.hpp"
#include "runtime/runtime.hpp"

namespace vlasta {

/// How the sweeps of one group of axes become tasks.
struct SweepMethod {
  SweepMethod(SweepPlan sweep_plan, bool fuses, bool uses_spares);

  std::shared_ptr<const SweepPlan> plan;
  Buffer tables;
  bool fused;
  bool has_spares;
  bool kernels_are_loaded = false;
};

/// The buffers of a strip. Either halo may be null.
struct StripTiles {
  StripShape shape;
  Buffers own;
  Buffer* lower_halo = nullptr;
  Buffer* upper_halo = nullptr;
  int first_item = 0;
  /// What it sees in the mirrors: a buffer for each block that they list.
  Mirrors mirrors = {};
  Buffers edges = {};
};

/// Submits the sweeps of one strip: one fused task, or a task for each step of the method.
class Advection {
 public:
  /// Reserves all that its tasks will need.
  Advection(Runtime& runtime, SweepMethod& method, StripTiles tiles);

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
  StripTiles tiles_;
  std::shared_ptr<const SweptStrip> strip_;
  std::optional<Buffer> cells_;
  std::optional<Buffer> wall_losses_;
  std::deque<Buffer> transposed_;
};

}  // namespace vlasta
