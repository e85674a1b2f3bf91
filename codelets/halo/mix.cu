#include "codelets/common/launch.cuh"
#include "codelets/halo/mix.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr std::int64_t threads = 256;

template <class Real>
__global__ void mix_columns(const __grid_constant__ StripOf<Real> from, RowMix mix, int rows,
                            Real* to) {
  const std::int64_t column = blockIdx.x * threads + threadIdx.x;
  for (int row = 0; row < rows && column < from.point_step; ++row) {
    double sum = 0;
#pragma unroll 4
    for (int at = mix.first_term(row); at < mix.first_term(row + 1); at = mix.next_term(at)) {
      sum += mix.term(at).weight * from.at(mix.term(at).row)[column];
    }
    to[row * from.point_step + column] = static_cast<Real>(sum);
  }
}

}  // namespace

template <class Real>
void mix_rows(Cuda& device, const StripOf<Real>& from, RowMix mix, int rows, Real* to) {
  mix_columns<<<divide_up(from.point_step, threads), threads, 0, device.stream>>>(from, mix, rows,
                                                                                  to);
}

template void mix_rows(Cuda&, const StripOf<double>&, RowMix, int, double*);
template void mix_rows(Cuda&, const StripOf<float>&, RowMix, int, float*);

}  // namespace vlasta::inline codelets
