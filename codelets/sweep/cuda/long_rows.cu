#include <cuda_pipeline.h>

#include "codelets/sweep/cuda/window.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int warps = 4;
constexpr int part = 256;

/// The threads of a warp march along neighbouring parts of one row. They pass their nodes through
/// shared memory, so that they read and write the row together.
template <int Taps, int Bands, class Real>
__global__ void __launch_bounds__(warps* warp, 3)
    march_parts(const __grid_constant__ Sweep sweep, const Rows<Real> from, const Rows<Real> to,
                int warps_a_row) {
  using Nodes = Window<Taps, Bands, Real>;
  constexpr int fresh = Nodes::fresh;
  __shared__ Real of_warps[warps][warp][fresh + 1];
  auto& staged = of_warps[threadIdx.y];
  const auto lane = static_cast<int>(threadIdx.x);
  const unsigned own_warp = blockIdx.x * warps + threadIdx.y;
  const auto line = static_cast<int>(own_warp / warps_a_row % sweep.lines(0));
  const auto item = static_cast<int>(own_warp / warps_a_row / sweep.lines(0));
  if (item >= from.batch) return;

  const SweptAxis& axis = sweep.axes[0];
  const int points = axis.points;
  const Real* source = from.at(line) + item * from.item_step;
  Real* target = to.at(line) + item * to.item_step;
  const auto stencil = axis.stencil<Taps, Real>(sweep.scheme, sweep.displacement.cells(0, item));
  const SplineRowOf<Real> row = steady_row_of<Bands, Real>(axis);
  const int start = static_cast<int>(own_warp % warps_a_row) * warp * part + lane % fresh;

  Nodes window;
  for (int first = -round_up(Nodes::held + Nodes::lag, fresh); first < part; first += fresh) {
    const int next = wrap(start + first + stencil.offset + Nodes::held, points);
#pragma unroll 8
    for (int owner = lane / fresh; owner < warp; owner += warp / fresh) {
      const int node = next + owner * part;
      __pipeline_memcpy_async(&staged[owner][lane % fresh],
                              source + (node < points ? node : node - points), sizeof(Real));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
    window.advance(row, [&](int index) { return staged[lane][index]; });
    if (first >= 0)
      window.interpolate(row, stencil, [&](int index, Real value) { staged[lane][index] = value; });
    __syncwarp();
#pragma unroll 8
    for (int owner = lane / fresh; first >= 0 && owner < warp; owner += warp / fresh) {
      const int node = start + first + owner * part;
      if (node < points) store_to_global(target + node, staged[owner][lane % fresh]);
    }
  }
}

}  // namespace

template <class Real>
void march_long_rows(Cuda& device, const Sweep& sweep, const Rows<Real>& from,
                     const Rows<Real>& to) {
  static_assert(shortest_marched_row >= warp * part);
  const int warps_a_row = divide_up(sweep.axes[0].points, warp * part);
  const auto kernel =
      bands_of(sweep.scheme) == 1 ? march_parts<4, 1, Real> : march_parts<6, 2, Real>;
  kernel<<<divide_up(warps_a_row * sweep.lines(0) * from.batch, warps), dim3(warp, warps), 0,
           device.stream>>>(sweep, from, to, warps_a_row);
}

template void march_long_rows(Cuda&, const Sweep&, const Rows<double>&, const Rows<double>&);
template void march_long_rows(Cuda&, const Sweep&, const Rows<float>&, const Rows<float>&);

}  // namespace vlasta::inline codelets
