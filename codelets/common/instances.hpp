#pragma once

// For a folder's instances.cpp, which lists its bodies. That file is compiled once as C++ and once
// as CUDA.

#include "codelets/common/cached_line.hpp"
#include "codelets/common/for_each.hpp"
#include "codelets/common/line_teams.hpp"
#include "codelets/common/teams.hpp"
#ifdef __CUDACC__
#include "codelets/common/line_teams.cuh"
#include "codelets/common/teams.cuh"
#else
#include "codelets/common/simd.hpp"
#endif

namespace vlasta::inline codelets {

#ifdef __CUDACC__
using InstanceDevice = Cuda;

template <class Body>
__global__ void visit_cells(std::int64_t rows, std::int64_t columns,
                            const __grid_constant__ Body body) {
  const std::int64_t column = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  for (std::int64_t row = blockIdx.y; row < rows; row += gridDim.y) body(row, column);
}

template <class Body>
void for_each(Cuda& device, std::int64_t rows, std::int64_t columns, const Body& body) {
  constexpr std::int64_t threads = 128;
  if (rows == 0 || columns == 0) return;
  const dim3 blocks(divide_up(columns, threads), std::min<std::int64_t>(rows, 4096));
  visit_cells<<<blocks, threads, 0, device.stream>>>(rows, columns, body);
}

template <class Body>
__global__ void visit_cached_lines(int rows, int columns, const __grid_constant__ Body body) {
  extern __shared__ __align__(16) double cached[];
  // Rows go fastest, so that what they share is still in L2.
  const auto column = static_cast<int>(blockIdx.x / rows * blockDim.x + threadIdx.x);
  if (column < columns)
    body(blockIdx.x % rows, column,
         CachedLine<double>{cached + threadIdx.x, static_cast<int>(blockDim.x)});
}

template <class Body>
void for_each_cached(Cuda& device, int rows, int columns, int length, const Body& body) {
  const std::size_t line_bytes = length * sizeof(double);
  const auto threads =
      static_cast<int>(std::min<std::size_t>(64, shared_memory_limit() / line_bytes));
  allow_shared_memory(visit_cached_lines<Body>, threads * line_bytes);
  visit_cached_lines<<<rows * divide_up(columns, threads), threads, threads * line_bytes,
                       device.stream>>>(rows, columns, body);
}
#else
using InstanceDevice = Cpu;

template <class Body>
void for_each(Cpu& /*device*/, std::int64_t rows, std::int64_t columns, const Body& body) {
  with_simd([=]<class Vector>() {
    const Body own = body;
    for (std::int64_t row = 0; row < rows; ++row) {
      std::int64_t column = 0;
      if constexpr (requires { own.template operator()<Vector>(row, column); }) {
        constexpr int lanes = lanes_of<Vector>;
        constexpr bool may_repeat = requires { Body::may_repeat; };
        const std::int64_t last = columns - lanes;
        for (; column <= (may_repeat && last >= 0 ? columns - 1 : last); column += lanes)
          own.template operator()<Vector>(row, may_repeat ? std::min(column, last) : column);
      }
      for (; column < columns; ++column) own(row, column);
    }
  });
}

template <class Body>
void for_each_cached(Cpu& device, int rows, int columns, int /*length*/, const Body& body) {
  with_simd([=, memory = device.scratch.data()]<class Vector>() {
    const Body own = body;
    constexpr int lanes = lanes_of<Vector>;
    // What the rows of so many columns share stays in the second cache.
    constexpr int run = 512;
    for (int first = 0; first < columns; first += run) {
      const int end = std::min(first + run, columns);
      for (int row = 0; row < rows; ++row) {
        int column = first;
        for (; column + lanes <= end; column += lanes)
          own(row, column, CachedLine<Vector>{memory, lanes});
        for (; column < end; ++column) own(row, column, CachedLine<double>{memory, 1});
      }
    }
  });
}
#endif

}  // namespace vlasta::inline codelets

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VLASTA_FOR_EACH(Body) \
  template void for_each(InstanceDevice&, std::int64_t, std::int64_t, const Body&)
#define VLASTA_FOR_EACH_LINE(Body) \
  VLASTA_FOR_EACH(Body);           \
  template void for_each_line(InstanceDevice&, int, int, int, const Body&)
#define VLASTA_FOR_EACH_CACHED(Body) \
  template void for_each_cached(InstanceDevice&, int, int, int, const Body&)
#define VLASTA_FOR_EACH_TEAM(Body) \
  template void for_each_team(InstanceDevice&, int, int, const Body&)
// NOLINTEND(bugprone-macro-parentheses)
