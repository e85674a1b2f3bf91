#include "codelets/sweep/cuda/rows.cuh"

namespace vlasta {
namespace {

constexpr int threads = 256;

__global__ void tabulate(const __grid_constant__ Strip strip, int length, double** table) {
  const int row = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  if (row < strip.points() / length) table[row] = strip.at(row * length);
}

}  // namespace

Rows::Rows(Cuda& device, const Strip& strip, int row_length)
    : first(strip.values[0]),
      length(strip.cuts_only_at_multiples_of(row_length) ? row_length : 1),
      batch(strip.batch),
      point_step(strip.point_step),
      item_step(strip.item_step) {
  if (strip.tiles == 1) return;
  const int rows = strip.points() / length;
  auto* entries = take_scratch<double*>(device, rows);
  tabulate<<<divide_up(rows, threads), threads, 0, device.stream>>>(strip, length, entries);
  table = entries;
}

}  // namespace vlasta
