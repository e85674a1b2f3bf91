#pragma once

#include <array>
#include <memory>

#include "codelets/fft/green.hpp"
#include "runtime/devices.hpp"

struct fftw_plan_s;

namespace vlasta {

/// Unscaled transforms of a real array over a box, forwards for one and back for several. Arrays
/// start on cache lines. Plans are made up front, by the main thread, and then shared.
class RealTransforms {
 public:
  RealTransforms(const PeriodicBox& box, int backward_count);
  ~RealTransforms();
  RealTransforms(const RealTransforms&) = delete;
  RealTransforms& operator=(const RealTransforms&) = delete;

  /// On the thread of each GPU that will transform.
  void plan(Cuda& device);

  void forward(Cpu& device, double* values, double* spectrum) const;
  void forward(Cuda& device, double* values, double* spectrum) const;
  /// Overwrites the spectra.
  void backward(Cpu& device, double* spectra, double* values) const;
  void backward(Cuda& device, double* spectra, double* values) const;

 private:
  struct CudaPlans;

  int backward_count_;
  std::array<int, max_group_axes> slowest_first_{};
  int rank_ = 0;
  fftw_plan_s* forward_ = nullptr;
  fftw_plan_s* backward_ = nullptr;
  std::array<std::shared_ptr<CudaPlans>, max_gpus> cuda_plans_;
};

}  // namespace vlasta
