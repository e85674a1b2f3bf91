#include "codelets/reduction/diagnostics.hpp"
#include "codelets/reduction/moments.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 1024;

__global__ void sum_record(const RecordSources sources, double* parts, double* record) {
  double sums[space_sum_count] = {};
  const int first = static_cast<int>(blockIdx.x * threads + threadIdx.x);
#pragma unroll 4
  for (int point = first; point < sources.points; point += static_cast<int>(gridDim.x) * threads) {
    sources.add(point, sums);
  }
  VLASTA_UNROLL
  for (int sum = 0; sum < space_sum_count; ++sum) {
    const double part = join_over_block(sums[sum], [](double a, double b) { return a + b; });
    if (threadIdx.x == 0) parts[blockIdx.x * space_sum_count + sum] = part;
  }
  for (int index = first; blockIdx.x == 0 && index < sources.copied(); index += threads) {
    record[space_sum_count + index] = sources.copy(index);
  }
}

}  // namespace

void write_record(Cuda& device, const RecordSources& sources, double* record) {
  const int blocks = std::clamp(sources.points / (4 * threads), 1,
                                static_cast<int>(cuda_record_scratch / space_sum_count));
  double* parts = blocks == 1 ? record : Scratch(device.scratch).take(cuda_record_scratch);
  sum_record<<<blocks, threads, 0, device.stream>>>(sources, parts, record);
  if (blocks > 1) sum_columns(device, parts, blocks, space_sum_count, record, false);
}

}  // namespace vlasta::inline codelets
