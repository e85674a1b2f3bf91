#include "codelets/reduction/moments.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 256;
constexpr int adder_threads = 512;

/// Enough to fill any GPU, while the parts stay small beside the strip.
int most_marchers(int points, int batch) {
  return std::max({1, std::min(batch / 4, (1 << 22) / points), batch / 32});
}

/// The warps of a block share the rows, unless those are too few.
VLASTA_FORMULA int columns_a_block(int rows) {
  return rows < adder_threads / warp ? adder_threads : warp;
}

__device__ void sum_some_columns(const double* matrix, int rows, int columns, double* sums,
                                 bool accumulate, StripWeights weights) {
  const int width = columns_a_block(rows);
  const auto thread = static_cast<int>(threadIdx.x);
  const int column = static_cast<int>(blockIdx.x) * width + thread % width;
  double sum = 0;
  if (column < columns) {
#pragma unroll 8
    for (int row = thread / width; row < rows; row += adder_threads / width) {
      sum += weights.of_point(row) * matrix[std::int64_t{row} * columns + column];
    }
  }
  if (width == warp) sum = sum_over_warps<adder_threads>(sum);
  if (thread < width && column < columns) sums[column] = accumulate ? sums[column] + sum : sum;
}

__global__ void sum_all_columns(const double* matrix, int rows, int columns, double* sums,
                                bool accumulate, StripWeights weights) {
  sum_some_columns(matrix, rows, columns, sums, accumulate, weights);
}

/// The last blocks take one total each.
__global__ void add_up_parts(MomentParts parts, double* moments) {
  const int total =
      static_cast<int>(blockIdx.x) - divide_up(parts.points, columns_a_block(parts.marchers));
  if (total < 0)
    return sum_some_columns(parts.density, parts.marchers, parts.points, moments, false, {});
  const auto join = [total](double left, double right) { return combine(total, left, right); };
  const std::int64_t blocks = std::int64_t{parts.marchers} * parts.blocks_a_marcher;
  double sum = total == minimum ? Totals<double>().sum[minimum] : 0;
  for (std::int64_t block = threadIdx.x; block < blocks; block += adder_threads) {
    sum = join(sum, parts.totals[total * blocks + block]);
  }
  sum = join_over_block(sum, join);
  if (threadIdx.x == 0) moments[parts.points + total] = sum;
}

template <class Real, bool Changes>
__global__ void __launch_bounds__(threads)
    sum_strip(const __grid_constant__ StripOf<Real> strip, Displacement velocities,
              StripWeights weights, MomentParts parts, SourceChange change, Summed when) {
  constexpr int burst = 64 / sizeof(Real);
  const int point = parts.block_in_marcher() * threads + static_cast<int>(threadIdx.x);
  Totals<double> totals;
  if (point < parts.points) {
    Real* f = strip.at(point);
    // In registers, where the stores to f cannot seem to change them.
    const double loss = Changes ? change.loss[point] : 0;
    const double gain = Changes ? change.gain[point] : 0;
    const SourceChange own{&loss, &gain, change.shape};
    const Range items = parts.items();
    double density = 0;
    for (int first = items.begin; first < items.end; first += burst) {
      Real values[burst];
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) {
        values[next] = first + next < items.end ? f[(first + next) * strip.item_step] : 0;
      }
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) {
        if (first + next >= items.end) break;
        if constexpr (Changes) {
          const Real changed = own.of(values[next], first + next, 0);
          f[(first + next) * strip.item_step] = changed;
          if (when == Summed::after) values[next] = changed;
        }
        const double share = weights.of_item(first + next) * values[next];
        density += share;
        totals.add(values[next], share);
        totals.weigh(velocities, first + next);
      }
    }
    parts.own_density()[point] = density;
  }
  parts.store(totals, point < parts.points ? weights.of_point(point) : 1);
}

template <bool Changes, class Real>
void launch_sums(Cuda& device, const StripOf<Real>& strip, const SourceChange& change, Summed when,
                 const Displacement& velocities, double* moments, const StripWeights& weights) {
  const MomentParts parts(device, strip.points(), strip.batch, divide_up(strip.points(), threads),
                          resident_blocks(sum_strip<Real, Changes>, threads, 0), 256);
  sum_strip<Real, Changes><<<parts.blocks(), threads, 0, device.stream>>>(
      strip, velocities, weights, parts, change, when);
  parts.add_up(device, moments);
}

}  // namespace

MomentParts::MomentParts(Cuda& device, int point_count, int item_count, int blocks, int resident,
                         int march)
    : blocks_a_marcher(blocks), points(point_count), batch(item_count) {
  const std::int64_t waves =
      std::max<std::int64_t>(1, std::int64_t{batch} * blocks / march / resident);
  marchers = static_cast<int>(
      std::clamp<std::int64_t>(waves * resident / blocks, 1, most_marchers(points, batch)));
  Scratch scratch(device.scratch);
  density = scratch.take(std::size_t{1} * marchers * points);
  totals = scratch.take(std::size_t{total_count} * marchers * blocks);
}

void MomentParts::add_up(Cuda& device, double* moments) const {
  const int blocks = divide_up(points, columns_a_block(marchers)) + total_count;
  add_up_parts<<<blocks, adder_threads, 0, device.stream>>>(*this, moments);
}

void sum_columns(Cuda& device, const double* matrix, int rows, int columns, double* sums,
                 bool accumulate, StripWeights weights) {
  sum_all_columns<<<divide_up(columns, columns_a_block(rows)), adder_threads, 0, device.stream>>>(
      matrix, rows, columns, sums, accumulate, weights);
}

template <class Real>
void sum_moments(Cuda& device, const StripOf<Real>& strip, const Displacement& velocities,
                 double* moments, const StripWeights& weights) {
  launch_sums<false>(device, strip, {}, {}, velocities, moments, weights);
}

template <class Real>
void change_and_sum(Cuda& device, const StripOf<Real>& strip, const SourceChange& change,
                    Summed when, const Displacement& velocities, double* moments,
                    const StripWeights& weights) {
  launch_sums<true>(device, strip, change, when, velocities, moments, weights);
}

std::size_t cuda_moments_scratch(const StripShape& strip) {
  // Every kernel gives a block at least `total_count` points, but for the last.
  return std::size_t{2} * most_marchers(strip.points(), strip.batch) *
             (strip.points() + total_count) +
         2 * Scratch::slack;
}

template void change_and_sum(Cuda&, const StripOf<double>&, const SourceChange&, Summed,
                             const Displacement&, double*, const StripWeights&);
template void change_and_sum(Cuda&, const StripOf<float>&, const SourceChange&, Summed,
                             const Displacement&, double*, const StripWeights&);
template void sum_moments(Cuda&, const StripOf<double>&, const Displacement&, double*,
                          const StripWeights&);
template void sum_moments(Cuda&, const StripOf<float>&, const Displacement&, double*,
                          const StripWeights&);

}  // namespace vlasta::inline codelets
