#pragma once

#include "codelets/common/launch.cuh"
#include "codelets/common/teams.hpp"

namespace vlasta::inline codelets {

inline constexpr int most_team_threads = 1024;

/// Each lane's link after those of the lanes before it.
inline __device__ Link chain_in_warp(Link link) {
  for (int distance = 1; distance < warp; distance *= 2) {
    const Link earlier{__shfl_up_sync(~0U, link.decay, distance),
                       __shfl_up_sync(~0U, link.gain, distance)};
    if (static_cast<int>(threadIdx.x) % warp >= distance) link = link.after(earlier);
  }
  return link;
}

struct BlockTeam {
  static __device__ int size() { return static_cast<int>(blockDim.x); }
  static __device__ int member() { return static_cast<int>(threadIdx.x); }
  static __device__ void sync() { __syncthreads(); }

  static __device__ double chain(const Link& own, double& carry) {
    __shared__ double of_warps[2][warp];
    const int lane = member() % warp;
    const int index = member() / warp;
    const Link link = chain_in_warp(own);
    __syncthreads();
    if (lane == warp - 1) {
      of_warps[0][index] = link.decay;
      of_warps[1][index] = link.gain;
    }
    __syncthreads();
    const double after_warp = chain_in_warp(
        lane < size() / warp ? Link{of_warps[0][lane], of_warps[1][lane]} : Link{})(carry);
    const double before = __shfl_sync(~0U, after_warp, max(index - 1, 0));
    const double value = link(index == 0 ? carry : before);
    carry = __shfl_sync(~0U, after_warp, warp - 1);
    return value;
  }

  static __device__ double sum(double value) {
    double total = 0;
    chain({1, value}, total);
    return total;
  }
};

template <class Body>
__global__ void __launch_bounds__(most_team_threads) run_teams(const __grid_constant__ Body body) {
  BlockTeam team;
  body(team, static_cast<int>(blockIdx.x));
}

template <class Body>
void for_each_team(Cuda& device, int count, int points, const Body& body) {
  if (count == 0) return;
  run_teams<<<count, std::min(round_up(points, warp), most_team_threads), 0, device.stream>>>(body);
}

}  // namespace vlasta::inline codelets
