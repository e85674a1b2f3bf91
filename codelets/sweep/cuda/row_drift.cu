#include <bit>

#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 256;
template <class Real>
constexpr int columns_of = 4 * values_a_double<Real>;

/// A thread owns a few x, a `team` apart, and keeps their density in registers. Where rows are
/// short, the teams of a block take the items in turns.
template <int Taps, class Real>
__global__ void __launch_bounds__(threads, 3)
    drift_row_parts(const __grid_constant__ Sweep sweep, const Rows<Real> from, const Rows<Real> to,
                    int team, const MomentParts parts) {
  constexpr int columns = columns_of<Real>;
  __shared__ Stencil<Taps, Real> stencils[threads];
  __shared__ double of_threads[threads];
  const int nx = sweep.axes[0].points;
  const int thread = static_cast<int>(threadIdx.x);
  const int first_x = parts.block_in_marcher() * team * columns + thread % team;

  Totals<double> totals;
  double density[columns] = {};
  const Range items = parts.items();
  for (int first = items.begin; first < items.end; first += threads) {
    const int count = min(threads, items.end - first);
    __syncthreads();
    if (thread < count) {
      stencils[thread] = sweep.axes[0].stencil<Taps, Real>(
          sweep.scheme, sweep.displacement.cells(0, first + thread));
    }
    __syncthreads();
    for (int index = thread / team; index < count; index += threads / team) {
      const Stencil<Taps, Real> stencil = stencils[index];
      const std::int64_t row = (first + index) * from.item_step;
      Real shifted[columns];
      VLASTA_UNROLL
      for (int column = 0; column < columns; ++column) {
        int start = min(first_x + column * team, nx - 1) + stencil.offset;
        start += start < 0 ? nx : (start >= nx ? -nx : 0);
        shifted[column] = stencil.apply([&](int tap) {
          return __ldg(from.first + row + (start + tap < nx ? start + tap : start + tap - nx));
        });
      }
      VLASTA_UNROLL
      for (int column = 0; column < columns; ++column) {
        if (first_x + column * team >= nx) break;
        store_to_global(to.first + row + first_x + column * team, shifted[column]);
        density[column] += shifted[column];
        totals.add(shifted[column]);
      }
      totals.weigh(sweep.displacement, first + index);
    }
  }
  VLASTA_UNROLL
  for (int column = 0; column < columns; ++column) {
    __syncthreads();
    of_threads[thread] = density[column];
    __syncthreads();
    if (thread >= team || first_x + column * team >= nx) continue;
    for (int other = thread + team; other < threads; other += team)
      density[column] += of_threads[other];
    parts.own_density()[first_x + column * team] = density[column];
  }
  parts.store(totals);
}

}  // namespace

template <class Real>
void drift_rows(Cuda& device, const Sweep& sweep, const Rows<Real>& from, const Rows<Real>& to,
                double* moments) {
  with_taps(sweep.scheme, [&]<int Taps>() {
    const auto kernel = drift_row_parts<Taps, Real>;
    const int nx = sweep.axes[0].points;
    const int team = std::min(
        static_cast<int>(std::bit_ceil<unsigned>(divide_up(nx, columns_of<Real>))), threads);
    const MomentParts parts(device, nx, from.batch, divide_up(nx, team * columns_of<Real>),
                            resident_blocks(kernel, threads, 0),
                            sweep.shape.cuda_march * (threads / team));
    kernel<<<parts.blocks(), threads, 0, device.stream>>>(sweep, from, to, team, parts);
    parts.add_up(device, moments);
  });
}

template void drift_rows(Cuda&, const Sweep&, const Rows<double>&, const Rows<double>&, double*);
template void drift_rows(Cuda&, const Sweep&, const Rows<float>&, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
