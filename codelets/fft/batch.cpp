#include <fftw3.h>
#include <utility>

#include "codelets/fft/batch.hpp"

namespace vlasta::inline codelets {
namespace {

fftw_complex* as_complex(double* values) { return reinterpret_cast<fftw_complex*>(values); }

/// Estimated plans touch no array, and unlike measured ones round alike in every run.
fftw_plan plan_on_cpu(const FftShape& shape) {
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
    return plan(fftw_plan_many_dft_r2c, from, as_complex(to));
  if (shape.kind == FftKind::real_backward)
    return plan(fftw_plan_many_dft_c2r, as_complex(from), to);
  return plan(fftw_plan_many_dft, as_complex(from), as_complex(to),
              shape.kind == FftKind::forward ? FFTW_FORWARD : FFTW_BACKWARD);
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
  cpu_plan_.reset(plan_on_cpu(shape_), fftw_destroy_plan);
}

void FftBatch::run(Cpu& /*device*/, double* from, double* to) const {
  fftw_plan plan = cpu_plan_.get();
  if (shape_.kind == FftKind::real_forward) return fftw_execute_dft_r2c(plan, from, as_complex(to));
  if (shape_.kind == FftKind::real_backward)
    return fftw_execute_dft_c2r(plan, as_complex(from), to);
  fftw_execute_dft(plan, as_complex(from), as_complex(to));
}

}  // namespace vlasta::inline codelets
