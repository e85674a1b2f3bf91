#include "codelets/common/launch.cuh"
#include "codelets/reduction/velocity_moments.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int moments_a_pass = 5;

template <class Real>
__global__ void __launch_bounds__(warp* warp)
    sum_velocity_lanes(const __grid_constant__ StripOf<Real> strip, MomentWeights weights,
                       double* sums) {
  const int item = static_cast<int>(blockIdx.x * warp + threadIdx.x % warp);
  const int first = static_cast<int>(blockIdx.y) * moments_a_pass;
  double own[moments_a_pass] = {};
#pragma unroll 4
  for (int point = static_cast<int>(threadIdx.x) / warp; point < strip.points(); point += warp) {
    const double f = item < strip.batch ? strip.at(point)[item] : 0;
    VLASTA_UNROLL
    for (int moment = 0; moment < moments_a_pass; ++moment) {
      if (first + moment < weights.count) own[moment] += weights.of(first + moment, point) * f;
    }
  }
  VLASTA_UNROLL
  for (int moment = 0; moment < moments_a_pass; ++moment) {
    const double total = sum_over_warps<warp * warp>(own[moment]);
    if (threadIdx.x < warp && item < strip.batch && first + moment < weights.count)
      sums[std::int64_t{first + moment} * strip.batch + item] = total;
    __syncthreads();
  }
}

}  // namespace

template <class Real>
void sum_velocities(Cuda& device, const StripOf<Real>& strip, MomentWeights weights, double* sums) {
  const dim3 blocks(divide_up(strip.batch, warp), divide_up(weights.count, moments_a_pass));
  sum_velocity_lanes<<<blocks, warp * warp, 0, device.stream>>>(strip, weights, sums);
}

template void sum_velocities(Cuda&, const StripOf<double>&, MomentWeights, double*);
template void sum_velocities(Cuda&, const StripOf<float>&, MomentWeights, double*);

}  // namespace vlasta::inline codelets
