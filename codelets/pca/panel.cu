#include "codelets/common/launch.cuh"
#include "codelets/pca/panel.hpp"

namespace vlasta::pca {
namespace {

constexpr int threads = 128;
constexpr int rows_a_block = 32;
constexpr int loads_in_flight = 8;

/// A thread walks down one column. Finding a cell takes divisions, so the block shares its rows'.
template <class Real>
__global__ void __launch_bounds__(threads)
    fill_columns(const __grid_constant__ StripOf<Real> strip, const __grid_constant__ Panel panel,
                 int blocks_across) {
  __shared__ Cell cells[rows_a_block];
  __shared__ double means[rows_a_block];
  const int thread = static_cast<int>(threadIdx.x);
  const int first_row = static_cast<int>(blockIdx.x) / blocks_across * rows_a_block;
  const int rows = min(rows_a_block, panel.matrix.rows - first_row);
  if (thread < rows) {
    cells[thread] = panel.cell_of_row(first_row + thread);
    means[thread] = panel.features_go_down ? *panel.mean_of_row(first_row + thread) : 0;
  }
  __syncthreads();
  const int column = static_cast<int>(blockIdx.x) % blocks_across * threads + thread;
  if (column >= panel.matrix.columns) return;
  const Cell own = panel.cell_of_column(column);
  const double own_mean = panel.features_go_down ? 0 : *panel.mean_of_column(column);
  for (int group = 0; group < rows; group += loads_in_flight) {
    Real values[loads_in_flight];
    bool is_inside[loads_in_flight];
    VLASTA_UNROLL
    for (int at = 0; at < loads_in_flight; ++at) {
      const Cell cell = cells[min(group + at, rows - 1)];
      const int point = cell.row + own.row;
      const int item = cell.column + own.column;
      is_inside[at] =
          Range{0, strip.points()}.contains(point) && Range{0, strip.batch}.contains(item);
      values[at] = is_inside[at] ? strip.at(point)[item] : 0;
    }
    VLASTA_UNROLL
    for (int at = 0; at < loads_in_flight; ++at) {
      if (group + at >= rows) break;
      panel.matrix(first_row + group + at, column) =
          is_inside[at] ? values[at] - (means[group + at] + own_mean) : 0;
    }
  }
}

}  // namespace

template <class Real>
void fill_panel(Cuda& device, const StripOf<Real>& strip, const Panel& panel) {
  const int across = divide_up(panel.matrix.columns, threads);
  fill_columns<<<across * divide_up(panel.matrix.rows, rows_a_block), threads, 0, device.stream>>>(
      strip, panel, across);
}

template void fill_panel(Cuda&, const StripOf<double>&, const Panel&);
template void fill_panel(Cuda&, const StripOf<float>&, const Panel&);

}  // namespace vlasta::pca
