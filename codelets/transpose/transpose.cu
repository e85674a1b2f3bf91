#include "codelets/common/launch.cuh"
#include "codelets/transpose/transpose.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int warps = 8;

template <class Real>
__global__ void transpose_squares(TransposeShape shape, const Real* from, Real* to) {
  __shared__ Real square[warp][warp + 1];
  const int across = divide_up(shape.columns, warp);
  const int first_row = static_cast<int>(blockIdx.x) / across * warp;
  const int first_column = static_cast<int>(blockIdx.x) % across * warp;
  const int lane = static_cast<int>(threadIdx.x);
  VLASTA_UNROLL
  for (int step = 0; step < warp; step += warps) {
    const int row = step + static_cast<int>(threadIdx.y);
    if (first_row + row < shape.rows && first_column + lane < shape.columns) {
      square[row][lane] = from[(first_row + row) * shape.from_stride + first_column + lane];
    }
  }
  __syncthreads();
  VLASTA_UNROLL
  for (int step = 0; step < warp; step += warps) {
    const int column = step + static_cast<int>(threadIdx.y);
    if (first_column + column < shape.columns && first_row + lane < shape.rows) {
      to[(first_column + column) * shape.to_stride + first_row + lane] = square[lane][column];
    }
  }
}

}  // namespace

template <class Real>
void transpose(Cuda& device, const TransposeShape& shape, const Real* from, Real* to) {
  const int blocks = divide_up(shape.rows, warp) * divide_up(shape.columns, warp);
  transpose_squares<<<blocks, dim3(warp, warps), 0, device.stream>>>(shape, from, to);
}

template void transpose(Cuda&, const TransposeShape&, const double*, double*);
template void transpose(Cuda&, const TransposeShape&, const float*, float*);

}  // namespace vlasta::inline codelets
