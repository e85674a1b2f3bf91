#pragma once

#include <deque>
#include <functional>

#include "codelets/difference/codelet.hpp"
#include "codelets/halo/exchange.hpp"

namespace vlasta {

/// The scheme whose halos are as wide as those of the differences.
inline constexpr Interpolation difference_reach = Interpolation::lagrange3;

/// The four arrays of a Runge-Kutta step in a cylinder, and the tasks that lead from one to the
/// next. Space blocks are whole layers, and each rank holds a slab of v.
class DifferenceStepper {
 public:
  /// What the tasks of one space block take.
  struct Slab {
    Buffer& flow;
    TaskOptions options;
  };

  /// `outline` has the grid and the spacings. A column of tiles takes `runs` tasks.
  DifferenceStepper(Runtime& runtime, const Tiling& tiling, const DifferenceStage& outline,
                    int runs, bool tiles_travel);

  /// Array 0 is f.
  const TiledArray& array(int index) const { return arrays_[index]; }
  /// Every rank calls it.
  void submit(RungeKuttaStage stage, Buffer& velocities, const std::function<Slab(int)>& slab_of);

 private:
  /// A buffer, and where some values start in it.
  struct Location {
    Buffer* buffer = nullptr;
    std::int64_t offset = -1;
  };

  void submit_run(RungeKuttaStage stage, Range rows, int column, Buffer& velocities,
                  const std::function<Slab(int)>& slab_of);
  Location layer_at(const TiledArray& array, int layer, int column) const;
  Location plane_at(const TiledArray& array, int row, int plane);

  Runtime& runtime_;
  const Tiling& tiling_;
  DifferenceStage outline_;
  int runs_;
  Range columns_;
  Buffer radial_table_;
  std::deque<TiledArray> arrays_;
  HaloExchange halos_;
};

}  // namespace vlasta
