#include <cufft.h>
#include <stdexcept>
#include <string>

#include "codelets/fft/batch.hpp"

namespace vlasta::inline codelets {
namespace {

void check_cufft(cufftResult status) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error("cuFFT failed with status " + std::to_string(status));
  }
}

cufftDoubleComplex* as_cufft(double* values) {
  return reinterpret_cast<cufftDoubleComplex*>(values);
}
cufftComplex* as_cufft(float* values) { return reinterpret_cast<cufftComplex*>(values); }

int direction_of(FftKind kind) { return kind == FftKind::forward ? CUFFT_FORWARD : CUFFT_INVERSE; }

}  // namespace

struct FftBatch::CudaPlan {
  cufftHandle handle = 0;

  ~CudaPlan() { cufftDestroy(handle); }
};

void FftBatch::plan(Cuda& device) {
  FftShape shape = shape_;
  constexpr std::array types{CUFFT_D2Z, CUFFT_Z2D, CUFFT_Z2Z, CUFFT_Z2Z};
  const cufftType type =
      shape.precision == Precision::float32 ? CUFFT_C2C : types.at(static_cast<int>(shape.kind));
  cufftHandle& handle = (cuda_plans_.at(device.index) = std::make_shared<CudaPlan>())->handle;
  check_cufft(cufftPlanMany(&handle, static_cast<int>(shape.extents.size()), shape.extents.data(),
                            shape.from.room.data(), shape.from.stride, shape.from.distance,
                            shape.to.room.data(), shape.to.stride, shape.to.distance, type,
                            shape.count));
  check_cufft(cufftSetStream(handle, device.stream));
}

void FftBatch::run(Cuda& device, double* from, double* to) const {
  const cufftHandle plan = cuda_plans_[device.index]->handle;
  if (shape_.kind == FftKind::real_forward)
    return check_cufft(cufftExecD2Z(plan, from, as_cufft(to)));
  if (shape_.kind == FftKind::real_backward)
    return check_cufft(cufftExecZ2D(plan, as_cufft(from), to));
  check_cufft(cufftExecZ2Z(plan, as_cufft(from), as_cufft(to), direction_of(shape_.kind)));
}

void FftBatch::run(Cuda& device, float* from, float* to) const {
  check_cufft(cufftExecC2C(cuda_plans_[device.index]->handle, as_cufft(from), as_cufft(to),
                           direction_of(shape_.kind)));
}

}  // namespace vlasta::inline codelets
