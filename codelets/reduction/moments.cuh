#pragma once

#include "codelets/common/launch.cuh"
#include "codelets/reduction/moments.hpp"

namespace vlasta::inline codelets {

/// A kernel that sums moments splits the items among marchers. The blocks of a marcher share the
/// points and walk through its items, so that the density stays in registers. They leave their sums
/// here, and a second kernel adds them in a fixed order.
struct MomentParts {
  int marchers = 0;
  int blocks_a_marcher = 0;
  int points = 0;
  int batch = 0;
  double* density = nullptr;
  double* totals = nullptr;

  /// Marchers of about `march` items, as many as fill the GPU a whole number of times.
  MomentParts(Cuda& device, int point_count, int item_count, int blocks, int resident, int march);

  int blocks() const { return marchers * blocks_a_marcher; }
  void add_up(Cuda& device, double* moments) const;

  __device__ int block_in_marcher() const {
    return static_cast<int>(blockIdx.x) % blocks_a_marcher;
  }
  __device__ int marcher() const { return static_cast<int>(blockIdx.x) / blocks_a_marcher; }
  __device__ Range items() const { return even_part(batch, marchers, marcher()); }
  __device__ double* own_density() const { return density + std::int64_t{marcher()} * points; }

  /// For all threads of a block. `weight` is that of all of this thread's points.
  __device__ void store(Totals<double> own, double weight = 1) const {
    VLASTA_UNROLL
    for (int total = 0; total < total_count; ++total) {
      if (total != minimum) own.sum[total] *= weight;
      const double sum = join_over_block(own.sum[total], [total](double left, double right) {
        return combine(total, left, right);
      });
      if (threadIdx.x == 0) totals[std::int64_t{total} * gridDim.x + blockIdx.x] = sum;
    }
  }
};

/// Hides from the compiler that a value never changes. It would keep all that follows from it in
/// registers throughout a loop, and spill the density.
__device__ __forceinline__ int afresh(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// `sums[column]` gets, or gains, the sum of that column of a matrix, whose rows are the points of
/// `weights`.
void sum_columns(Cuda& device, const double* matrix, int rows, int columns, double* sums,
                 bool accumulate, StripWeights weights = {});

}  // namespace vlasta::inline codelets
