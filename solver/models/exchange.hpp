#pragma once

#include <memory>
#include <vector>

#include "codelets/sweep/advection.hpp"
#include "solver/models/run_plan.hpp"

namespace vlasta {

/// Gives the rank that kicks a row of tiles the velocities that it needs from other ranks. Every
/// rank makes the same calls.
class KickExchange {
 public:
  /// For kicks of under `reach` cells along the last of `axes`.
  static std::unique_ptr<KickExchange> make(Runtime& runtime, const RunPlan& plan,
                                            const Tiling& tiling, std::vector<SweptAxis> axes,
                                            Interpolation scheme, int reach);
  virtual ~KickExchange() = default;

  /// The velocity axes as this rank's kicks see them.
  virtual const std::vector<SweptAxis>& axes() const = 0;
  /// What a kick sweeps, given the `tiles` of a row that its rank holds by then.
  virtual StripTiles strip(int row, Buffers tiles) = 0;

  /// Sends what needs no field, and leaves the tiles of `f` as they are.
  virtual void send_edges(const TaskOptions& /*options*/, const TiledArray& /*f*/, int /*row*/) {}
  /// Copies other ranks' tiles of a row of `f` into row `slot` of `kicked`, on the rank that kicks
  /// it.
  virtual void bring(const TiledArray& /*f*/, int /*row*/, const TiledArray& /*kicked*/,
                     int /*slot*/) {}
  virtual void send_back(const TiledArray& /*f*/, int /*row*/) {}
};

}  // namespace vlasta
