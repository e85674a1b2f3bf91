#include <fftw3.h>
#include <utility>

#include "codelets/fft/batch.hpp"

namespace vlasta::inline codelets {
namespace {

fftw_complex* as_complex(double* values) { return reinterpret_cast<fftw_complex*>(values); }
fftwf_complex* as_complex(float* values) { return reinterpret_cast<fftwf_complex*>(values); }

/// Estimated plans touch no array, and unlike measured ones round alike in every run.
std::shared_ptr<void> plan_on_cpu(const FftShape& shape) {
  alignas(64) double arrays[2][8];
  double* from = arrays[0];
  double* to = arrays[shape.in_place ? 0 : 1];
  const auto plan = [&](auto planner, auto* source, auto* target, auto... sign) {
    return planner(static_cast<int>(shape.extents.size()), shape.extents.data(), shape.count,
                   source, shape.from.room.data(), shape.from.stride, shape.from.distance, target,
                   shape.to.room.data(), shape.to.stride, shape.to.distance, sign...,
                   FFTW_ESTIMATE);
  };
  if (shape.kind == FftKind::real_forward)
    return {plan(fftw_plan_many_dft_r2c, from, as_complex(to)), fftw_destroy_plan};
  if (shape.kind == FftKind::real_backward)
    return {plan(fftw_plan_many_dft_c2r, as_complex(from), to), fftw_destroy_plan};
  const int sign = shape.kind == FftKind::forward ? FFTW_FORWARD : FFTW_BACKWARD;
  if (shape.precision == Precision::float64)
    return {plan(fftw_plan_many_dft, as_complex(from), as_complex(to), sign), fftw_destroy_plan};
  return {plan(fftwf_plan_many_dft, as_complex(values_in<float>(from)),
               as_complex(values_in<float>(to)), sign),
          fftwf_destroy_plan};
}

}  // namespace

FftBatch::FftBatch(FftShape shape) : shape_(std::move(shape)) {
  const auto fill_room = [&](FftLayout& layout, bool is_halved) {
    if (!layout.room.empty()) return;
    layout.room = shape_.extents;
    if (is_halved) layout.room.back() = layout.room.back() / 2 + 1;
  };
  fill_room(shape_.from, shape_.kind == FftKind::real_backward);
  fill_room(shape_.to, shape_.kind == FftKind::real_forward);
  cpu_plan_ = plan_on_cpu(shape_);
}

void FftBatch::run(Cpu& /*device*/, double* from, double* to) const {
  auto* plan = static_cast<fftw_plan>(cpu_plan_.get());
  if (shape_.kind == FftKind::real_forward) return fftw_execute_dft_r2c(plan, from, as_complex(to));
  if (shape_.kind == FftKind::real_backward)
    return fftw_execute_dft_c2r(plan, as_complex(from), to);
  fftw_execute_dft(plan, as_complex(from), as_complex(to));
}

void FftBatch::run(Cpu& /*device*/, float* from, float* to) const {
  fftwf_execute_dft(static_cast<fftwf_plan>(cpu_plan_.get()), as_complex(from), as_complex(to));
}

}  // namespace vlasta::inline codelets
