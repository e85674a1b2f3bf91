#include "codelets/common/launch.cuh"
#include "codelets/reduction/moments.cuh"
#include "codelets/reduction/velocity_moments.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int moments_a_pass = 5;

template <bool OfEntropy, class Real>
__global__ void __launch_bounds__(warp* warp)
    sum_velocity_lanes(const __grid_constant__ StripOf<Real> strip, MomentWeights weights,
                       double* sums) {
  const int item = static_cast<int>(blockIdx.x * warp + threadIdx.x % warp);
  const int first = static_cast<int>(blockIdx.y) * moments_a_pass;
  double own[moments_a_pass] = {};
  const Range share =
      even_part(strip.points(), static_cast<int>(gridDim.z), static_cast<int>(blockIdx.z));
  sums += std::int64_t{blockIdx.z} * weights.count * strip.batch;
#pragma unroll 8
  for (int point = share.begin + static_cast<int>(threadIdx.x) / warp; point < share.end;
       point += warp) {
    double f = item < strip.batch ? strip.at(point)[item] : 0;
    if (OfEntropy) f = weights.weighed(f);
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

/// A thread takes so many lines of one item, which share the loads of their weights.
constexpr int lines_a_thread = 8;

template <class Real>
__global__ void sum_line_lanes(const __grid_constant__ StripOf<Real> strip, LineWeights weights,
                               double* sums) {
  const int lines = strip.points() / weights.nodes;
  const int groups = divide_up(lines, lines_a_thread);
  // Blocks that run together take the same items, whose weights then stay in L2.
  const int first = static_cast<int>(blockIdx.x) % groups * lines_a_thread;
  const int item = static_cast<int>(blockIdx.x / groups * blockDim.x + threadIdx.x);
  if (item >= strip.batch) return;
  const Real* f[lines_a_thread];
  double own[lines_a_thread][power_count] = {};
  VLASTA_UNROLL
  for (int line = 0; line < lines_a_thread; ++line)
    f[line] = strip.at(min(first + line, lines - 1) * weights.nodes) + item;
#pragma unroll 2
  for (int node = 0; node < weights.nodes; ++node) {
    const double* weight = weights.values + node * weights.node_step + item;
    VLASTA_UNROLL
    for (int line = 0; line < lines_a_thread; ++line) {
      const double value = __ldcs(f[line] + node * strip.point_step);
      VLASTA_UNROLL
      for (int power = 0; power < power_count; ++power)
        own[line][power] += weight[power * weights.power_step] * value;
    }
  }
  VLASTA_UNROLL
  for (int line = 0; line < lines_a_thread; ++line) {
    VLASTA_UNROLL
    for (int power = 0; power < power_count; ++power) {
      if (first + line < lines)
        sums[(std::int64_t{power} * lines + first + line) * strip.batch + item] = own[line][power];
    }
  }
}

}  // namespace

template <class Real>
void sum_velocities(Cuda& device, const StripOf<Real>& strip, MomentWeights weights, double* sums) {
  const int size = weights.count * strip.batch;
  const auto room = static_cast<int>(std::min(device.scratch.size(), velocity_sums_scratch));
  const int shares = std::max(1, std::min({room / size, strip.points() / 256, 8192 / strip.batch}));
  const dim3 blocks(divide_up(strip.batch, warp), divide_up(weights.count, moments_a_pass), shares);
  double* parts = shares > 1 ? device.scratch.last(room).data() : sums;
  const auto kernel =
      weights.of_entropy ? sum_velocity_lanes<true, Real> : sum_velocity_lanes<false, Real>;
  kernel<<<blocks, warp * warp, 0, device.stream>>>(strip, weights, parts);
  if (shares > 1) sum_columns(device, parts, shares, size, sums, false);
}

template <class Real>
void sum_lines(Cuda& device, const StripOf<Real>& strip, LineWeights weights, double* sums) {
  constexpr int threads = 128;
  const int groups = divide_up(strip.points() / weights.nodes, lines_a_thread);
  sum_line_lanes<<<groups * divide_up(strip.batch, threads), threads, 0, device.stream>>>(
      strip, weights, sums);
}

template void sum_lines(Cuda&, const StripOf<double>&, LineWeights, double*);
template void sum_lines(Cuda&, const StripOf<float>&, LineWeights, double*);
template void sum_velocities(Cuda&, const StripOf<double>&, MomentWeights, double*);
template void sum_velocities(Cuda&, const StripOf<float>&, MomentWeights, double*);

}  // namespace vlasta::inline codelets
