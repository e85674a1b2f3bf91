#include "codelets/fft/transforms.hpp"

#include <fftw3.h>

namespace vlasta {

RealTransforms::RealTransforms(const PeriodicBox& box, int backward_count)
    : backward_count_(backward_count) {
  for (int axis = box.dimensions - 1; axis >= 0; --axis) {
    if (axis == 0 || box.points[axis] > 1) slowest_first_[rank_++] = box.points[axis];
  }
  // Estimated plans touch no array, and unlike measured ones round alike in every run.
  alignas(64) double values[1];
  alignas(64) fftw_complex spectra[1];
  forward_ = fftw_plan_dft_r2c(rank_, slowest_first_.data(), values, spectra, FFTW_ESTIMATE);
  backward_ = fftw_plan_many_dft_c2r(rank_, slowest_first_.data(), backward_count, spectra, nullptr,
                                     1, static_cast<int>(box.waves()), values, nullptr, 1,
                                     static_cast<int>(box.size()), FFTW_ESTIMATE);
}

RealTransforms::~RealTransforms() {
  fftw_destroy_plan(forward_);
  fftw_destroy_plan(backward_);
}

void RealTransforms::forward(Cpu& /*device*/, double* values, double* spectrum) const {
  fftw_execute_dft_r2c(forward_, values, reinterpret_cast<fftw_complex*>(spectrum));
}

void RealTransforms::backward(Cpu& /*device*/, double* spectra, double* values) const {
  fftw_execute_dft_c2r(backward_, reinterpret_cast<fftw_complex*>(spectra), values);
}

}  // namespace vlasta
