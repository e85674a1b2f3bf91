#pragma once

#include <algorithm>
#include <bit>

#include "codelets/common/line_teams.hpp"

namespace vlasta::inline codelets {

inline constexpr int most_segment_threads = 512;

/// A block has adjacent lines along x, so that loads coalesce, and their segments along y.
struct LineInSegments {
  static constexpr bool has_segments = true;

  static __device__ Range segment(int length) {
    return even_part(length, static_cast<int>(blockDim.y), static_cast<int>(threadIdx.y));
  }
  static __device__ bool leads() { return threadIdx.y == 0; }
  static __device__ double sum(double value) {
    const Link* links = share({1, value});
    for (unsigned other = 1; leads() && other < blockDim.y; ++other)
      value += links[other * blockDim.x].gain;
    return value;
  }
  static __device__ double largest(double value) {
    const Link* links = share({1, value});
    for (unsigned other = 1; leads() && other < blockDim.y; ++other)
      value = larger(value, links[other * blockDim.x].gain);
    return value;
  }
  /// What a recurrence that starts from 0 carries into this segment, given each one's link.
  static __device__ double carry(const Link& own, bool backwards) {
    const Link* links = share(own);
    const unsigned last = blockDim.y - 1;
    double carried = 0;
    for (unsigned done = 0; done < (backwards ? last - threadIdx.y : threadIdx.y); ++done)
      carried = links[(backwards ? last - done : done) * blockDim.x](carried);
    return carried;
  }

 private:
  /// Returns that of the line's first segment.
  static __device__ const Link* share(const Link& own) {
    __shared__ __align__(16) double memory[2 * most_segment_threads];
    Link* links = reinterpret_cast<Link*>(memory) + threadIdx.x;
    __syncthreads();
    links[threadIdx.y * blockDim.x] = own;
    __syncthreads();
    return links;
  }
};

template <class Body>
__global__ void __launch_bounds__(most_segment_threads)
    walk_segments(int columns, const __grid_constant__ Body body) {
  const auto column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (column < columns) body(blockIdx.y, column, LineInSegments{});
}

template <class Body>
void for_each_line(Cuda& device, int rows, int columns, int length, const Body& body) {
  constexpr std::int64_t threads_to_fill = 1 << 17;
  constexpr int fewest_lines = 8;
  constexpr int shortest_segment = 8;
  if (rows == 0 || columns == 0) return;
  const auto segments = static_cast<int>(std::bit_floor<std::uint64_t>(
      std::min<std::int64_t>({threads_to_fill / rows / columns, length / shortest_segment,
                              most_segment_threads / fewest_lines})));
  if (segments < 4) return for_each(device, rows, columns, body);
  const int lines = std::max(fewest_lines, 128 / segments);
  walk_segments<<<dim3(divide_up(columns, lines), rows), dim3(lines, segments), 0, device.stream>>>(
      columns, body);
}

}  // namespace vlasta::inline codelets
