#pragma once

#include <cuda_pipeline.h>

#include "codelets/spline/factors.hpp"

namespace vlasta {

/// A line in shared memory. Loading in bursts hides its latency behind the spline's recurrence.
struct SharedLine {
  static constexpr int burst = 8;
  double* first;
  int pitch;

  __device__ double get(int node) const { return first[node * pitch]; }
  __device__ void set(int node, double value) const { first[node * pitch] = value; }
  __device__ void after_burst() const {}
  __device__ double operator()(int node) const { return get(node); }
};

/// Starts copying the tables of `factors` to `shared`, and points it there. The stream of values
/// would push them out of L1.
__device__ inline void start_sharing(SplineFactors& factors, double* shared, int thread,
                                     int threads) {
  for (int at = 2 * thread; at < factors.table_size(); at += 2 * threads) {
    __pipeline_memcpy_async(shared + at, factors.tables + at, 2 * sizeof(double));
  }
  factors.tables = shared;
}

/// Waits for the copies that the threads of the block have started.
__device__ inline void finish_loading() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

}  // namespace vlasta
