#pragma once

#include <cstddef>
#include <span>

#include "codelets/common/for_each.hpp"
#include "codelets/common/scratch.hpp"
#include "codelets/fft/batch.hpp"
#include "codelets/flux_tube/bodies.hpp"

namespace vlasta::inline codelets {

/// Transforms between WavePlanes and the points of the user's grid, `count` planes at a time.
class RealSpace {
 public:
  RealSpace(const WavePlane& plane, int x_points, int y_points, int count);
  /// On the thread of each GPU that will call `to_points`.
  void plan(Cuda& device);

  int count() const { return count_; }
  std::int64_t points() const { return std::int64_t{x_points_} * y_points_; }
  static std::size_t scratch_size(int x_points, int y_points, int count);
  std::size_t scratch_size() const { return scratch_size(x_points_, y_points_, count_); }

  /// Returns the values of the planes from `first` on, which lie in the device's scratch.
  template <class Device, class Real>
  const double* to_points(Device& device, const StripOf<Real>& planes, int first) const {
    Scratch scratch(device.scratch);
    double* spectra = scratch.take(2 * half_waves() * count_);
    double* values = scratch.take(points() * count_);
    for_each(device, count_, half_waves(),
             UnfoldWaves<Real>{plane_, x_points_, y_points_, planes, first, spectra});
    backward_.run(device, spectra, values);
    return values;
  }

  /// Of one plane.
  void to_waves(Cpu& device, std::span<const double> values, double* waves) const;

 private:
  std::int64_t half_waves() const { return std::int64_t{x_points_ / 2 + 1} * y_points_; }
  FftShape shape_of(FftKind kind, int count) const;

  WavePlane plane_;
  int x_points_;
  int y_points_;
  int count_;
  FftBatch forward_;
  FftBatch backward_;
};

}  // namespace vlasta::inline codelets
