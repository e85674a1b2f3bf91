#include <cufft.h>

#include <stdexcept>
#include <string>

#include "codelets/fft/transforms.hpp"

namespace vlasta {
namespace {

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS) {
    throw std::runtime_error("cuFFT failed with status " + std::to_string(status));
  }
}

}  // namespace

struct RealTransforms::CudaPlans {
  cufftHandle forward = 0;
  cufftHandle backward = 0;

  ~CudaPlans() {
    cufftDestroy(forward);
    cufftDestroy(backward);
  }
};

void RealTransforms::plan(Cuda& device) {
  const auto make = [&](cufftHandle& plan, cufftType type, int count) {
    check(cufftPlanMany(&plan, rank_, slowest_first_.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                        count));
    check(cufftSetStream(plan, device.stream));
  };
  CudaPlans& plans = *(cuda_plans_.at(device.index) = std::make_shared<CudaPlans>());
  make(plans.forward, CUFFT_D2Z, 1);
  make(plans.backward, CUFFT_Z2D, backward_count_);
}

void RealTransforms::forward(Cuda& device, double* values, double* spectrum) const {
  check(cufftExecD2Z(cuda_plans_[device.index]->forward, values,
                     reinterpret_cast<cufftDoubleComplex*>(spectrum)));
}

void RealTransforms::backward(Cuda& device, double* spectra, double* values) const {
  check(cufftExecZ2D(cuda_plans_[device.index]->backward,
                     reinterpret_cast<cufftDoubleComplex*>(spectra), values));
}

}  // namespace vlasta
