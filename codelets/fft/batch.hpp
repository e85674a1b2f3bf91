#pragma once

#include <array>
#include <memory>
#include <vector>

#include "runtime/devices.hpp"
#include "runtime/precision.hpp"

namespace vlasta::inline codelets {

/// A real transform keeps the first half, and one more, of the waves along its fastest axis.
enum class FftKind { real_forward, real_backward, forward, backward };

/// Where the arrays of a batch lie, counted in their own elements, real or complex.
struct FftLayout {
  int distance = 0;            ///< From one array to the next.
  int stride = 1;              ///< Along the fastest axis.
  std::vector<int> room = {};  ///< The extents with their padding; empty for none.
};

struct FftShape {
  FftKind kind = FftKind::forward;
  std::vector<int> extents;  ///< Slowest first.
  int count = 1;
  FftLayout from;
  FftLayout to;
  bool in_place = false;
  Precision precision = Precision::float64;  ///< Real transforms are in float64.
};

/// Unscaled transforms of several arrays at once, by FFTW or cuFFT. A batch is aligned to 16 bytes.
/// Plans are made up front, by the main thread, and then shared.
class FftBatch {
 public:
  explicit FftBatch(FftShape shape);
  /// On the thread of each GPU that will transform.
  void plan(Cuda& device);

  /// A real backward transform overwrites `from`.
  void run(Cpu& device, double* from, double* to) const;
  void run(Cuda& device, double* from, double* to) const;
  void run(Cpu& device, float* from, float* to) const;
  void run(Cuda& device, float* from, float* to) const;

 private:
  struct CudaPlan;

  FftShape shape_;
  std::shared_ptr<void> cpu_plan_;
  std::array<std::shared_ptr<CudaPlan>, max_gpus> cuda_plans_;
};

}  // namespace vlasta::inline codelets
