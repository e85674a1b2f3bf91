#include "codelets/sweep/cuda/rows.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 256;

template <class Real>
__global__ void tabulate(const __grid_constant__ StripOf<Real> strip, int length, Real** table) {
  const int row = static_cast<int>(blockIdx.x * threads + threadIdx.x);
  if (row < strip.points() / length) table[row] = strip.at(row * length);
}

}  // namespace

template <class Real>
Rows<Real>::Rows(Cuda& device, const StripOf<Real>& strip, int row_length)
    : first(strip.values[0]),
      length(strip.cuts_only_at_multiples_of(row_length) ? row_length : 1),
      batch(strip.batch),
      point_step(strip.point_step),
      item_step(strip.item_step) {
  if (strip.tiles == 1) return;
  const int rows = strip.points() / length;
  auto* entries = take_scratch<Real*>(device, rows);
  tabulate<<<divide_up(rows, threads), threads, 0, device.stream>>>(strip, length, entries);
  table = entries;
}

template struct Rows<double>;
template struct Rows<float>;

}  // namespace vlasta::inline codelets
