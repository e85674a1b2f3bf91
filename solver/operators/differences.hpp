#pragma once

#include "codelets/difference/codelet.hpp"
#include "solver/array/halo.hpp"
#include "solver/operators/runge_kutta.hpp"

namespace vlasta::inline operators {

/// The drift-kinetic equation in a cylinder, by conservative differences and Runge-Kutta stages.
/// Space blocks are whole layers of z.
class Differences {
 public:
  /// `outline` has the grid and the spacings. A column of tiles takes `runs` tasks.
  Differences(DistributedArray f, const DifferenceStage& outline, int runs);

  const RungeKutta& arrays() const { return arrays_; }
  /// Every rank calls it. `flows` has a tile for each space block.
  void submit(RungeKuttaStage stage, Buffer& velocities, const Buffers& flows);

 private:
  /// A buffer, and where some values start in it.
  struct Location {
    Buffer* buffer = nullptr;
    std::int64_t offset = -1;
  };

  void submit_run(RungeKuttaStage stage, Range rows, int column, Buffer& velocities,
                  const Buffers& flows);
  Location layer_at(const DistributedArray& array, int layer, int column) const;
  Location plane_at(const DistributedArray& array, int row, int plane) const;

  Context context_;
  Tiling tiling_;
  DifferenceStage outline_;
  int runs_;
  Buffer radial_table_;
  RungeKutta arrays_;
  Halo halo_;
};

}  // namespace vlasta::inline operators
