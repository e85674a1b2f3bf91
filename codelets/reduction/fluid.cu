#include "codelets/common/launch.cuh"
#include "codelets/reduction/fluid.hpp"

namespace vlasta {
namespace {

template <class Real>
__global__ void __launch_bounds__(warp* warp)
    sum_fluid_lanes(const __grid_constant__ StripOf<Real> strip, Displacement velocities,
                    StripWeights shares, double* sums) {
  const int item = static_cast<int>(blockIdx.x * warp + threadIdx.x % warp);
  double own[fluid_sum_count] = {};
#pragma unroll 4
  for (int point = static_cast<int>(threadIdx.x) / warp; point < strip.points(); point += warp) {
    const FluidWeights weights(velocities, shares, point);
    const double f = item < strip.batch ? strip.at(point)[item] : 0;
    VLASTA_UNROLL
    for (int sum = 0; sum < fluid_sum_count; ++sum) own[sum] += weights.of[sum] * f;
  }
  VLASTA_UNROLL
  for (int sum = 0; sum < fluid_sum_count; ++sum) {
    const double total = sum_over_warps<warp * warp>(own[sum]);
    if (threadIdx.x < warp && item < strip.batch)
      sums[std::int64_t{sum} * strip.batch + item] = total;
    __syncthreads();
  }
}

}  // namespace

template <class Real>
void sum_fluid(Cuda& device, const StripOf<Real>& strip, const Displacement& velocities,
               double* sums, const StripWeights& shares) {
  sum_fluid_lanes<<<divide_up(strip.batch, warp), warp * warp, 0, device.stream>>>(
      strip, velocities, shares, sums);
}

template void sum_fluid(Cuda&, const StripOf<double>&, const Displacement&, double*,
                        const StripWeights&);
template void sum_fluid(Cuda&, const StripOf<float>&, const Displacement&, double*,
                        const StripWeights&);

}  // namespace vlasta
