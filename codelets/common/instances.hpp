#pragma once

// For a folder's instances.cpp, which lists its bodies. That file is compiled once as C++ and once
// as CUDA.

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
#else
using InstanceDevice = Cpu;

template <class Body>
void for_each(Cpu& /*device*/, std::int64_t rows, std::int64_t columns, const Body& body) {
  with_simd([=]<class Vector>() {
    const Body own = body;
    for (std::int64_t row = 0; row < rows; ++row) {
      std::int64_t column = 0;
      if constexpr (requires { own.template operator()<Vector>(row, column); }) {
        for (; column + lanes_of<Vector> <= columns; column += lanes_of<Vector>)
          own.template operator()<Vector>(row, column);
      }
      for (; column < columns; ++column) own(row, column);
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
#define VLASTA_FOR_EACH_TEAM(Body) \
  template void for_each_team(InstanceDevice&, int, int, const Body&)
// NOLINTEND(bugprone-macro-parentheses)
