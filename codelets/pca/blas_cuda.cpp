#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "codelets/pca/blas.hpp"
#include "runtime/cuda_check.hpp"

namespace vlasta::pca {
namespace {

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
  }
}

/// Each GPU has one thread. The handle goes with the GPU's context.
cublasHandle_t handle_for(const Cuda& device, cublasPointerMode_t scalars) {
  thread_local cublasHandle_t handle = [&] {
    cublasHandle_t created = nullptr;
    check_blas(cublasCreate(&created));
    check_blas(cublasSetStream(created, device.stream));
    return created;
  }();
  check_blas(cublasSetPointerMode(handle, scalars));
  return handle;
}

cublasOperation_t cublas_operation(const Factor& factor) {
  return factor.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

}  // namespace

void start_blas(Cuda& device) {
  const Matrix square{device.scratch.data(), 64, 64};
  const Matrix tall{square.end(), 512, 64};
  const Matrix product{tall.end(), tall.rows, tall.columns};
  multiply(device, square, transposed(tall), tall);
  multiply(device, product, tall, square);
  multiply(device, product, tall, transposed(square));
  sum_squares(device, {tall.values, tall.end()}, square.values);
}

/// cuBLAS stores matrices by columns, so it sees the transposes, in the other order.
void multiply(Cuda& device, const Matrix& product, const Factor& left, const Factor& right,
              double scale, double kept) {
  check_blas(cublasDgemm(handle_for(device, CUBLAS_POINTER_MODE_HOST), cublas_operation(right),
                         cublas_operation(left), product.columns, product.rows, left.columns(),
                         &scale, right.matrix.values, static_cast<int>(right.matrix.stride),
                         left.matrix.values, static_cast<int>(left.matrix.stride), &kept,
                         product.values, static_cast<int>(product.stride)));
}

void sum_squares(Cuda& device, std::span<const double> values, double* sum) {
  check_blas(cublasDdot(handle_for(device, CUBLAS_POINTER_MODE_DEVICE),
                        static_cast<int>(values.size()), values.data(), 1, values.data(), 1, sum));
}

void fetch(Cuda& device, std::span<double> on_host, const double* on_device) {
  check(cudaMemcpyAsync(on_host.data(), on_device, on_host.size_bytes(), cudaMemcpyDeviceToHost,
                        device.stream));
  check(cudaStreamSynchronize(device.stream));
}

/// CUDA has read pageable memory by the time that it returns.
void place(Cuda& device, double* on_device, std::span<const double> on_host) {
  check(cudaMemcpyAsync(on_device, on_host.data(), on_host.size_bytes(), cudaMemcpyHostToDevice,
                        device.stream));
}

}  // namespace vlasta::pca
