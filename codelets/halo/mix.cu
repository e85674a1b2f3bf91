#include "codelets/common/launch.cuh"
#include "codelets/halo/mix.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr std::int64_t threads = 256;

template <class Real>
__global__ void mix_columns(const __grid_constant__ StripOf<Real> from, RowMix mix,
                            const __grid_constant__ StripOf<Real> to) {
  const std::int64_t column = blockIdx.x * threads + threadIdx.x;
  const Range rows =
      even_part(to.points(), static_cast<int>(gridDim.y), static_cast<int>(blockIdx.y));
  for (int row = rows.begin; row < rows.end && column < from.point_step; ++row) {
    double sum = 0;
#pragma unroll 4
    for (int at = mix.first_term(row); at < mix.first_term(row + 1); at = mix.next_term(at)) {
      sum += mix.term(at).weight * from.at(mix.term(at).row)[column];
    }
    to.at(row)[column] = static_cast<Real>(sum);
  }
}

}  // namespace

template <class Real>
void mix_rows(Cuda& device, const StripOf<Real>& from, RowMix mix, const StripOf<Real>& to) {
  // Rows that one thread makes share their sources in the cache.
  const dim3 blocks(divide_up(from.point_step, threads),
                    std::min(divide_up(to.points(), 16), 1024));
  mix_columns<<<blocks, threads, 0, device.stream>>>(from, mix, to);
}

template void mix_rows(Cuda&, const StripOf<double>&, RowMix, const StripOf<double>&);
template void mix_rows(Cuda&, const StripOf<float>&, RowMix, const StripOf<float>&);

}  // namespace vlasta::inline codelets
