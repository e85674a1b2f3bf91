#include "codelets/common/launch.cuh"
#include "codelets/source/tally.hpp"

namespace vlasta {
namespace {

constexpr int threads = 1024;

__global__ void sum_tally(const TallyTerms terms, double* tally) {
  double lost = 0;
#pragma unroll 4
  for (std::size_t point = threadIdx.x; point < terms.layout.points; point += threads)
    lost += terms.lost_at(point);
  lost = join_over_block(lost, [](double a, double b) { return a + b; });
  if (threadIdx.x == 0) terms.write(lost, tally);
}

}  // namespace

void write_tally(Cuda& device, const TallyTerms& terms, double* tally) {
  sum_tally<<<1, threads, 0, device.stream>>>(terms, tally);
}

}  // namespace vlasta
