#include "codelets/reduction/moments.cuh"
#include "codelets/spline/shared_lines.cuh"
#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

/// A thread owns this many rows of one column, and keeps their density in registers.
constexpr int band_rows = 32;
constexpr int most_threads = 512;

__host__ __device__ int pitch_of(const Sweep& sweep) { return sweep.axes[0].points | 1; }

int threads_for(const Sweep& sweep) {
  return round_up(sweep.axes[0].points * divide_up(sweep.axes[1].points, band_rows), warp);
}

__host__ __device__ int tables_of(const Sweep& sweep) {
  return sweep.axes[0].spline.table_size() + sweep.axes[1].spline.table_size();
}

/// In each of `blocks` blocks that share a multiprocessor.
template <class Real>
int rows_that_fit(const Sweep& sweep, int blocks) {
  const auto values = static_cast<int>(shared_memory_limit() / sizeof(double));
  return ((values + 256) / blocks - 256 - tables_of(sweep)) * values_a_double<Real> /
         pitch_of(sweep);
}

/// A block holds one plane at a time in shared memory, in turns at its start and `spare_rows`
/// further on. The rows of the next plane that fall outside this one load while it is worked on.
template <int Taps, int Bands, bool OneTile, bool Weighted, class Real>
__global__ void __launch_bounds__(most_threads, 1)
    drift_whole_planes(const __grid_constant__ Sweep sweep, const Rows<Real> f, int spare_rows,
                       const MomentParts parts) {
  extern __shared__ __align__(16) double shared[];
  const int nx = sweep.axes[0].points;
  const int ny = sweep.axes[1].points;
  const int pitch = pitch_of(sweep);
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  const int x = thread % nx;
  const int band = thread / nx;
  const int bands = divide_up(ny, band_rows);
  const int first_y = band * band_rows;
  const int rows = min(band_rows, ny - first_y);
  const int first_row = parts.block_in_marcher() * ny;
  const bool skips_x = Weighted && sweep.swept.begin > 0;

  const auto plane_of = [&](int item) {
    return reinterpret_cast<Real*>(shared + tables_of(sweep)) + item % 2 * spare_rows * pitch;
  };
  const auto early_rows = [&](int item) {
    return item % 2 == 0 ? Range{0, spare_rows} : Range{ny - spare_rows, ny};
  };
  const auto late_rows = [&](int item) {
    return item % 2 == 0 ? Range{spare_rows, ny} : Range{0, ny - spare_rows};
  };
  // The first band solves the splines, so the others do its fetching meanwhile.
  const auto fetch = [&](int item, Range wanted, int first_band, bool to_shared) {
    if (band < first_band || band >= bands) return;
    const int step = bands - first_band;
    int y = wanted.begin + band - first_band;
    Real* slot = plane_of(item) + y * pitch + x;
    const std::int64_t offset = item * f.item_step + x;
    const Real* value = f.template at<true>(first_row + y) + offset;
#pragma unroll 4
    for (; y < wanted.end; y += step, slot += step * pitch, value += step * nx) {
      if (!OneTile) value = f.template at<false>(first_row + y) + offset;
      to_shared ? __pipeline_memcpy_async(slot, value, sizeof(Real)) : prefetch_to_l2(value);
    }
  };
  const auto tables_at = [&](int axis) {
    return shared + axis * sweep.axes[0].spline.table_size();
  };
  for (int axis = 0; axis < 2; ++axis) {
    SplineFactors factors = sweep.axes[axis].spline;
    start_sharing(factors, tables_at(axis), thread, threads);
  }

  Totals<double> totals;
  double density[band_rows] = {};
  const Range items = parts.items();
  fetch(items.begin, early_rows(items.begin), 0, true);
  for (int item = items.begin; item < items.end; ++item) {
    Real* plane = plane_of(item);
    fetch(item, late_rows(item), 0, true);
    const double cells_x = sweep.displacement.cells(0, item);
    const double cells_y = sweep.displacement.cells(1, item);
    finish_loading();
#pragma unroll 1
    for (int axis = 0; axis < 2; ++axis) {
      if (item + 1 < items.end && axis == 0)
        fetch(item + 1, early_rows(item + 1), min(1, bands - 1), true);
      if (item + 1 < items.end && axis == 1)
        fetch(item + 1, late_rows(item + 1), min(1, bands - 1), false);
      if (skips_x && axis == 0) continue;
      SplineFactors factors = sweep.axes[axis].spline;
      factors.tables = tables_at(axis);
      for (int index = thread; index < (axis == 0 ? ny : nx); index += threads) {
        SharedLineOf<Real> line{plane + index * (axis == 0 ? pitch : 1), axis == 0 ? 1 : pitch};
        SplineSolver<Bands, SharedLineOf<Real>>(factors, line).solve();
      }
      __syncthreads();
    }
    if (rows > 0) {
      const double weight = Weighted ? sweep.irregular.weights.of_item(item) : 1;
      const auto along_x = skips_x ? Stencil<Taps, Real>{0, {1}}
                                   : sweep.axes[0].stencil<Taps, Real>(sweep.scheme, cells_x);
      const auto along_y = sweep.axes[1].stencil<Taps, Real>(sweep.scheme, cells_y);
      const Real* columns[Taps];
      VLASTA_UNROLL
      for (int tap = 0; tap < Taps; ++tap)
        columns[tap] = plane + wrap(x + along_x.offset + tap, nx);
      int source = wrap(first_y + along_y.offset, ny) * pitch;
      const std::int64_t offset = item * f.item_step + x;
      Real* out = f.template at<OneTile>(first_row + first_y) + offset;
      Real shifted[band_rows + Taps - 1];
      VLASTA_UNROLL
      for (int row = 1 - Taps; row < band_rows; ++row) {
        shifted[row + Taps - 1] = along_x.apply([&](int tap) { return columns[tap][source]; });
        source = source + pitch == ny * pitch ? 0 : source + pitch;
        if (row < 0) continue;
        const Real value = along_y.apply([&](int tap) { return shifted[row + tap]; });
        if (row >= rows) continue;
        if (row > 0)
          out = OneTile ? out + nx : f.template at<false>(first_row + first_y + row) + offset;
        store_to_global(out, value);
        density[row] += weight * value;
        totals.add(value, weight * value);
      }
      totals.weigh(sweep.displacement, item);
    }
    __syncthreads();
  }
  VLASTA_UNROLL
  for (int row = 0; row < band_rows; ++row) {
    if (row < rows) parts.own_density()[(first_row + first_y + row) * nx + x] = density[row];
  }
  parts.store(totals, Weighted ? sweep.irregular.weights.of_point(x) : 1);
}

template <int Taps, int Bands, bool Weighted, class Real>
void launch(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* moments) {
  const auto kernel = f.is_one_tile() ? drift_whole_planes<Taps, Bands, true, Weighted, Real>
                                      : drift_whole_planes<Taps, Bands, false, Weighted, Real>;
  const int ny = sweep.axes[1].points;
  const int threads = threads_for(sweep);
  // Registers let this many blocks share a multiprocessor.
  const int spare_rows = std::clamp(rows_that_fit<Real>(sweep, most_threads / threads) - ny, 0, ny);
  const std::size_t bytes =
      sizeof(double) * tables_of(sweep) + sizeof(Real) * pitch_of(sweep) * (ny + spare_rows);
  const MomentParts parts(device, sweep.points(), f.batch, sweep.axes[2].points,
                          resident_blocks(kernel, threads, bytes), f.batch);
  kernel<<<parts.blocks(), threads, bytes, device.stream>>>(sweep, f, spare_rows, parts);
  parts.add_up(device, moments);
}

}  // namespace

template <class Real>
bool spline_planes_fit(const Sweep& sweep) {
  return sweep.stride(2) >= 6 * warp && sweep.axes[1].points <= rows_that_fit<Real>(sweep, 1) &&
         threads_for(sweep) <= most_threads;
}

template <class Real>
void drift_spline_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* moments) {
  const bool is_weighted = sweep.irregular.weights.any();
  const auto cubic = is_weighted ? launch<4, 1, true, Real> : launch<4, 1, false, Real>;
  const auto quintic = is_weighted ? launch<6, 2, true, Real> : launch<6, 2, false, Real>;
  (bands_of(sweep.scheme) == 1 ? cubic : quintic)(device, sweep, f, moments);
}

template bool spline_planes_fit<double>(const Sweep&);
template void drift_spline_planes(Cuda&, const Sweep&, const Rows<double>&, double*);
template bool spline_planes_fit<float>(const Sweep&);
template void drift_spline_planes(Cuda&, const Sweep&, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
