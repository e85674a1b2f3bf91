#include "codelets/common/launch.cuh"
#include "codelets/halo/mix.hpp"

namespace vlasta {
namespace {

constexpr std::int64_t threads = 256;

__global__ void mix_columns(const __grid_constant__ Strip from, RowMix mix, int rows, double* to) {
  const std::int64_t column = blockIdx.x * threads + threadIdx.x;
  for (int row = 0; row < rows && column < from.point_step; ++row) {
    double sum = 0;
#pragma unroll 4
    for (int at = mix.first_term(row); at < mix.first_term(row + 1); at = mix.next_term(at)) {
      sum += mix.term(at).weight * from.at(mix.term(at).row)[column];
    }
    to[row * from.point_step + column] = sum;
  }
}

}  // namespace

void mix_rows(Cuda& device, const Strip& from, RowMix mix, int rows, double* to) {
  mix_columns<<<divide_up(from.point_step, threads), threads, 0, device.stream>>>(from, mix, rows,
                                                                                  to);
}

}  // namespace vlasta
