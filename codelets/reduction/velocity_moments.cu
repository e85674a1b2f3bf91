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
  constexpr int burst = 8;
  const int item = static_cast<int>(blockIdx.x * warp + threadIdx.x % warp);
  const int first = static_cast<int>(blockIdx.y) * moments_a_pass;
  double own[moments_a_pass] = {};
  const Range share =
      even_part(strip.points(), static_cast<int>(gridDim.z), static_cast<int>(blockIdx.z));
  sums += std::int64_t{blockIdx.z} * weights.count * strip.batch;
  for (int tile = 0; tile < strip.tiles; ++tile) {
    const Range points = share.overlap({strip.first_point[tile], strip.first_point[tile + 1]});
    const Real* values = strip.values[tile] + min(item, strip.batch - 1) -
                         strip.first_point[tile] * strip.point_step;
    // A warp takes the same points in the same order, however they are tiled.
    const int warp_at = share.begin + static_cast<int>(threadIdx.x) / warp;
    for (int start = points.begin + wrap(warp_at - points.begin, warp); start < points.end;
         start += burst * warp) {
      Real loaded[burst];
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next)
        loaded[next] = __ldcs(values + min(start + next * warp, points.end - 1) * strip.point_step);
      // Each lane loads the weights of one point, so that all loads are in flight together.
      const int weighed = start + static_cast<int>(threadIdx.x) % burst * warp;
      double of_lane[moments_a_pass];
      VLASTA_UNROLL
      for (int moment = 0; moment < moments_a_pass; ++moment) {
        const bool exists = weighed < points.end && first + moment < weights.count;
        of_lane[moment] = exists ? weights.of(first + moment, weighed) : 0;
      }
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) {
        const double f = OfEntropy ? weights.weighed(loaded[next]) : loaded[next];
        VLASTA_UNROLL
        for (int moment = 0; moment < moments_a_pass; ++moment) {
          if (first + moment < weights.count)
            own[moment] += __shfl_sync(~0U, of_lane[moment], next) * f;
        }
      }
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
