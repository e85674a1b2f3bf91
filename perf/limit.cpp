// Prints, as JSON, the least time in which a step could read and write an array twice.
// Usage: limit POINTS

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#if VLASTA_CUDA
#include <cuda_runtime_api.h>
#endif

namespace {

template <class Pass>
double two_best_passes(const Pass& pass) {
  double best = 1e9;
  for (int repeat = 0; repeat < 6; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    pass();
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return 2 * best;
}

double cpu_limit(std::size_t points) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t bytes = (points * sizeof(double) / huge_page + 1) * huge_page;
  auto* f = static_cast<double*>(std::aligned_alloc(huge_page, bytes));
  madvise(f, bytes, MADV_HUGEPAGE);
#pragma omp parallel for
  for (std::size_t index = 0; index < points; ++index) f[index] = 1;
  const double seconds = two_best_passes([=] {
#pragma omp parallel for
    for (std::size_t index = 0; index < points; ++index) f[index] *= 1.0000001;
  });
  std::free(f);
  return seconds;
}

/// 0 without a GPU.
double gpu_limit([[maybe_unused]] std::size_t points) {
#if VLASTA_CUDA
  const std::size_t bytes = points * sizeof(double);
  void* from = nullptr;
  void* to = nullptr;
  if (cudaMalloc(&from, bytes) == cudaSuccess && cudaMalloc(&to, bytes) == cudaSuccess) {
    cudaMemset(from, 1, bytes);
    return two_best_passes([=] {
      cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
      cudaDeviceSynchronize();
    });
  }
#endif
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const std::size_t points = std::strtoull(arguments[1], nullptr, 10);
  std::printf("{\"cpu\": %g, \"gpu\": %g}\n", cpu_limit(points), gpu_limit(points));
}
