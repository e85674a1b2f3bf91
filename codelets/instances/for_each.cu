#include "codelets/common/for_each.hpp"
#include "codelets/common/launch.cuh"
#include "codelets/instances/bodies.hpp"

namespace vlasta {
namespace {

template <class Body>
__global__ void visit_cells(std::int64_t rows, std::int64_t columns,
                            const __grid_constant__ Body body) {
  const std::int64_t column = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  for (std::int64_t row = blockIdx.y; row < rows; row += gridDim.y) body(row, column);
}

}  // namespace

template <class Body>
void for_each(Cuda& device, std::int64_t rows, std::int64_t columns, const Body& body) {
  constexpr std::int64_t threads = 128;
  if (rows == 0 || columns == 0) return;
  const dim3 blocks(divide_up(columns, threads), std::min<std::int64_t>(rows, 4096));
  visit_cells<<<blocks, threads, 0, device.stream>>>(rows, columns, body);
}

VLASTA_FOR_EACH_BODY(Cuda);

}  // namespace vlasta
