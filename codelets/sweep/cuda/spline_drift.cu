#include <cuda_pipeline.h>

#include "codelets/reduction/moments.cuh"
#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta {
namespace {

/// A thread owns this many rows of one column, and keeps their density in registers.
constexpr int band_rows = 32;
constexpr int most_threads = 512;

__host__ __device__ int pitch_of(const Sweep& sweep) { return sweep.axes[0].points | 1; }

int threads_for(const Sweep& sweep) {
  return round_up(sweep.axes[0].points * divide_up(sweep.axes[1].points, band_rows), warp);
}

std::size_t shared_bytes(const Sweep& sweep) {
  return sizeof(double) * pitch_of(sweep) * sweep.axes[1].points;
}

/// A block holds one plane at a time in shared memory, and has the next fetched into L2 meanwhile.
template <int Taps, int Bands, bool OneTile>
__global__ void __launch_bounds__(most_threads, 1)
    drift_whole_planes(const __grid_constant__ Sweep sweep, const __grid_constant__ Strip strip,
                       const MomentParts parts) {
  extern __shared__ double plane[];
  const int nx = sweep.axes[0].points;
  const int ny = sweep.axes[1].points;
  const int pitch = pitch_of(sweep);
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int x = thread % nx;
  const int first_y = thread / nx * band_rows;
  const int rows = min(band_rows, ny - first_y);
  const int first_point = parts.block_in_marcher() * nx * ny;

  Totals<double> totals;
  double density[band_rows] = {};
  const Range items = parts.items();
  for (int item = items.begin; item < items.end; ++item) {
    const std::int64_t offset = item * strip.item_step + x;
    for (int y = first_y; y < first_y + rows; ++y) {
      __pipeline_memcpy_async(plane + y * pitch + x,
                              row_address<OneTile>(strip, first_point + y * nx) + offset,
                              sizeof(double));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    for (int point = 16 * thread; item + 1 < items.end && point < nx * ny; point += 16 * threads) {
      prefetch_to_l2(row_address<OneTile>(strip, first_point + point) +
                     (item + 1) * strip.item_step);
    }
#pragma unroll 1
    for (int axis = 0; axis < 2; ++axis) {
      for (int index = thread; index < (axis == 0 ? ny : nx); index += threads) {
        SharedLine line{plane + index * (axis == 0 ? pitch : 1), axis == 0 ? 1 : pitch};
        SplineSolver<Bands, SharedLine>(sweep.axes[axis].spline, line).solve();
      }
      __syncthreads();
    }
    if (rows > 0) {
      const auto along_x =
          sweep.axes[0].stencil<Taps>(sweep.scheme, sweep.displacement.cells(0, item));
      const auto along_y =
          sweep.axes[1].stencil<Taps>(sweep.scheme, sweep.displacement.cells(1, item));
      int columns[Taps];
      VLASTA_UNROLL
      for (int tap = 0; tap < Taps; ++tap) columns[tap] = wrap(x + along_x.offset + tap, nx);
      int source_row = wrap(first_y + along_y.offset, ny) * pitch;
      double shifted[band_rows + Taps - 1];
      VLASTA_UNROLL
      for (int row = 1 - Taps; row < band_rows; ++row) {
        if (row >= rows) break;
        shifted[row + Taps - 1] =
            along_x.apply([&](int tap) { return plane[source_row + columns[tap]]; });
        source_row = source_row + pitch == ny * pitch ? 0 : source_row + pitch;
        if (row < 0) continue;
        const double f = along_y.apply([&](int tap) { return shifted[row + tap]; });
        __stcs(row_address<OneTile>(strip, first_point + (first_y + row) * nx) + offset, f);
        density[row] += f;
        totals.add(f);
      }
      totals.weigh(sweep.displacement, item);
    }
    __syncthreads();
  }
  VLASTA_UNROLL
  for (int row = 0; row < band_rows; ++row) {
    if (row < rows) parts.own_density()[first_point + (first_y + row) * nx + x] = density[row];
  }
  parts.store(totals);
}

template <int Taps, int Bands>
void launch(Cuda& device, const Sweep& sweep, const Strip& strip, double* moments) {
  const auto kernel = strip.tiles == 1 ? drift_whole_planes<Taps, Bands, true>
                                       : drift_whole_planes<Taps, Bands, false>;
  const int threads = threads_for(sweep);
  const MomentParts parts(device, strip, sweep.axes[2].points,
                          resident_blocks(kernel, threads, shared_bytes(sweep)), strip.batch);
  kernel<<<parts.blocks(), threads, shared_bytes(sweep), device.stream>>>(sweep, strip, parts);
  parts.add_up(device, moments);
}

}  // namespace

bool spline_planes_fit(const Sweep& sweep) {
  return sweep.stride(2) >= 2 * warp && shared_bytes(sweep) <= shared_memory_limit() &&
         threads_for(sweep) <= most_threads;
}

void drift_spline_planes(Cuda& device, const Sweep& sweep, const Strip& strip, double* moments) {
  (bands_of(sweep.scheme) == 1 ? launch<4, 1> : launch<6, 2>)(device, sweep, strip, moments);
}

}  // namespace vlasta
