#include "codelets/sweep/cuda/rows.cuh"
#include "codelets/sweep/irregular/edges.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 256;
constexpr int burst = 4;

/// The threads of a row of blocks walk through the edges of one item.
template <class Real>
__global__ void __launch_bounds__(threads)
    gather_edges(const EdgeCopy copy, const Rows<Real> f, Real* edges) {
  const int depth = copy.layout.depth;
  const std::int64_t count = copy.layout.at(1, 0);
  const auto at = static_cast<unsigned>(blockIdx.x * threads + threadIdx.x);
  if (at >= count) return;
  const auto edge = static_cast<int>(at / depth);
  const int point = edge / copy.layout.sides * copy.points +
                    copy.first_node(edge % copy.layout.sides) + static_cast<int>(at % depth);
  const Real* values = f.at(point / f.length) + point % f.length;
  for (int first = static_cast<int>(blockIdx.y) * burst; first < f.batch;
       first += static_cast<int>(gridDim.y) * burst) {
    Real loaded[burst];
    VLASTA_UNROLL
    for (int next = 0; next < burst; ++next)
      loaded[next] = values[min(first + next, f.batch - 1) * f.item_step];
    VLASTA_UNROLL
    for (int next = 0; next < burst; ++next) {
      if (first + next < f.batch) edges[(first + next) * count + at] = loaded[next];
    }
  }
}

}  // namespace

template <class Real>
void copy_edges(Cuda& device, const EdgeCopy& copy, const StripOf<Real>& strip, Real* edges) {
  Cuda rest = borrow(device);
  const Rows<Real> f(rest, strip, copy.points);
  const dim3 blocks(divide_up<std::int64_t>(copy.layout.at(1, 0), threads),
                    std::min(divide_up(strip.batch, 2 * burst), 4096));
  gather_edges<<<blocks, threads, 0, device.stream>>>(copy, f, edges);
}

template void copy_edges(Cuda&, const EdgeCopy&, const StripOf<double>&, double*);
template void copy_edges(Cuda&, const EdgeCopy&, const StripOf<float>&, float*);

}  // namespace vlasta::inline codelets
