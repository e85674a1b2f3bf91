#pragma once

#include <cuda_pipeline.h>

#include "codelets/spline/solve.hpp"

namespace vlasta::inline codelets {

/// A line in shared memory. Loading in bursts hides its latency behind the spline's recurrence.
template <class Real>
struct SharedLineOf {
  static constexpr int burst = 8;
  Real* first;
  int pitch;

  __device__ Real get(int node) const { return first[node * pitch]; }
  __device__ void set(int node, Real value) const { first[node * pitch] = value; }
  __device__ void after_burst() const {}
  __device__ Real operator()(int node) const { return get(node); }
};
using SharedLine = SharedLineOf<double>;

/// Every thread of a block calls it, and solves the `segment` nodes from `first` on of its line.
template <int Bands, class Line>
__device__ void solve_in_segments(const SplineFactors& factors, Line line, int first, int segment) {
  SplineSolver<Bands, Line> solver(factors, line);
  const Range own = Range{first, first + segment}.overlap({0, factors.band_rows});
  const int reach = own.empty() ? 0 : spline_reach(Bands);
  // A first round only reads what the neighbouring segment is about to overwrite.
  const int first_round = segment < factors.points ? 0 : 1;
#pragma unroll 1
  for (int round = first_round; round < 2; ++round) {
    if (reach > 0) solver.eliminate(round == 0 ? Range{first - reach, first} : own, round == 1);
    if (first_round == 0) __syncthreads();
  }
  if (first == 0 || reach > 0) solver.solve_border();
  solver.restart();
#pragma unroll 1
  for (int round = first_round; round < 2; ++round) {
    if (reach > 0)
      solver.substitute(round == 0 ? Range{own.end, own.end + reach} : own, round == 1);
    if (round == 1 && first == 0) solver.store_border();
    __syncthreads();
  }
}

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

}  // namespace vlasta::inline codelets
