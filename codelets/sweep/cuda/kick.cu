#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int most_threads = 256;

/// The neighbouring vx that one thread takes; wider stencils leave registers for fewer.
template <int Taps, class Real>
constexpr int columns_for = (Taps <= 6 ? 4 : 2) * values_a_double<Real>;

struct KickGrid {
  int column_blocks = 0;
  int lane_blocks = 0;
  int marches = 0;  ///< Along vy.
};

/// Neighbouring threads take neighbouring items, 256 bytes of them. Each thread owns a few vx and
/// marches along vy, with the rows under its stencil in registers.
template <int Taps, bool OneTile, class Real>
__global__ void __launch_bounds__(most_threads, 2)
    kick_columns(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> from,
                 const Rows<Real> to, const KickGrid grid) {
  constexpr int columns = columns_for<Taps, Real>;
  constexpr int lanes = warp * values_a_double<Real>;
  constexpr int loaded = columns + Taps - 1;
  const SweptAxis& vx = sweep.axes[0];
  const SweptAxis& vy = sweep.axes[1];
  int block = static_cast<int>(blockIdx.x);
  const int first_column =
      (block % grid.column_blocks * static_cast<int>(blockDim.x) + static_cast<int>(threadIdx.x)) /
      lanes * columns;
  block /= grid.column_blocks;
  const int item = block % grid.lane_blocks * lanes + static_cast<int>(threadIdx.x) % lanes;
  block /= grid.lane_blocks;
  const Range march = even_part(vy.kept.size(), grid.marches, block % grid.marches);
  const int first_row = block / grid.marches * vy.points;
  if (item >= from.batch || first_column >= vx.points) return;

  const auto along_x = vx.stencil<Taps, Real>(sweep.scheme, sweep.displacement.cells(0, item));
  const auto along_y = vy.stencil<Taps, Real>(sweep.scheme, sweep.displacement.cells(1, item));
  const auto step = static_cast<unsigned>(from.point_step);
  unsigned sources[loaded];
  unsigned inside = 0;
  VLASTA_UNROLL
  for (int index = 0; index < loaded; ++index) {
    const int column = first_column + along_x.offset + index;
    sources[index] = wrap(column, vx.points) * step;
    if (vx.periodic || (column >= 0 && column < vx.points)) inside |= 1U << index;
  }

  int source_row = vy.kept.begin + march.begin + along_y.offset;
  if (vy.periodic) source_row = wrap(source_row, vy.points);
  Real values[loaded];
  const auto start_loading = [&] {
    const bool row_inside = source_row >= 0 && source_row < vy.points;
    const Real* row = from.template at<OneTile>(first_row + (row_inside ? source_row : 0)) + item;
    const unsigned wanted = row_inside ? inside : 0;
    VLASTA_UNROLL
    for (int index = 0; index < loaded; ++index) {
      values[index] = (wanted >> index & 1) != 0 ? __ldg(row + sources[index]) : 0;
    }
    if (row_inside && source_row + 1 < vy.points) {
      const Real* later = from.template at<OneTile>(first_row + source_row + 1) + item;
      VLASTA_UNROLL
      for (int index = 0; index < columns; ++index)
        prefetch_to_l2(later + sources[index + Taps / 2 - 1]);
    }
    source_row = vy.periodic && source_row + 1 == vy.points ? 0 : source_row + 1;
  };

  Real window[Taps][columns];
  const int end_row = vy.kept.begin + march.end;
  start_loading();
  for (int row = vy.kept.begin + march.begin - (Taps - 1); row < end_row;) {
    VLASTA_UNROLL
    for (int slot = 0; slot < Taps; ++slot, ++row) {
      if (row >= end_row) break;
      VLASTA_UNROLL
      for (int column = 0; column < columns; ++column) {
        window[slot][column] = along_x.apply([&](int tap) { return values[column + tap]; });
      }
      if (row + 1 < end_row) start_loading();
      if (row < vy.kept.begin + march.begin) continue;
      Real* out = to.template at<OneTile>(first_row + row) + item;
      VLASTA_UNROLL
      for (int column = 0; column < columns; ++column) {
        const Real f =
            along_y.apply([&](int tap) { return window[(slot + 1 + tap) % Taps][column]; });
        if (first_column + column < vx.points) __stcs(out + (first_column + column) * step, f);
      }
    }
  }
}

}  // namespace

template <class Real>
void kick_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& from, const Rows<Real>& to) {
  with_taps(sweep.scheme, [&]<int Taps>() {
    const auto kernel =
        from.is_one_tile() ? kick_columns<Taps, true, Real> : kick_columns<Taps, false, Real>;
    constexpr int lanes = warp * values_a_double<Real>;
    const int teams = divide_up(sweep.axes[0].points, columns_for<Taps, Real>);
    KickGrid grid;
    grid.column_blocks =
        divide_up(teams, std::min(2 * sweep.shape.cuda_threads, most_threads) / lanes);
    grid.lane_blocks = divide_up(from.batch, lanes);
    const int threads = divide_up(teams, grid.column_blocks) * lanes;
    const int blocks = grid.column_blocks * grid.lane_blocks * sweep.axes[2].points;
    // Each march first loads the rows under its stencil, so they are cut short only to fill the
    // GPU.
    const int rows = sweep.axes[1].kept.size();
    const int waves = std::clamp(rows / 128, 1, 4);
    grid.marches = std::max(
        divide_up(rows, sweep.shape.cuda_march),
        std::min(waves * resident_blocks(kernel, threads, 0) / blocks, divide_up(rows, 4)));
    kernel<<<blocks * grid.marches, threads, 0, device.stream>>>(sweep, from, to, grid);
  });
}

template void kick_planes(Cuda&, const Sweep&, const Rows<double>&, const Rows<double>&);
template void kick_planes(Cuda&, const Sweep&, const Rows<float>&, const Rows<float>&);

}  // namespace vlasta::inline codelets
