#include "codelets/reduction/moments.cuh"
#include "codelets/spline/shared_lines.cuh"
#include "codelets/sweep/cuda/divisor.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int most_threads = 512;
/// The points whose density a thread keeps in registers.
constexpr int most_slots = 28;
/// Longer lines are too few to keep the threads busy.
constexpr int longest_line = 64;
/// The items whose stencils are worked out together.
constexpr int items_at_once = 16;

/// All of space in shared memory, in rows of an odd length so that they start in different banks.
struct SpaceLayout {
  Divisor nx;
  int pitch;
  int size;

  explicit SpaceLayout(const Sweep& sweep)
      : nx(sweep.axes[0].points), pitch(nx.value | 1), size(pitch * sweep.lines(0)) {}

  /// Calls `visit(slot, row, x, place)` for the points of this thread.
  template <class Visit>
  __device__ void for_own_points(int points, const Visit& visit) const {
    int point = afresh(static_cast<int>(threadIdx.x));
    VLASTA_UNROLL
    for (int slot = 0; slot < most_slots; ++slot, point += static_cast<int>(blockDim.x)) {
      if (point >= points) break;
      const int row = nx.quotient(point);
      const int x = point - row * nx.value;
      visit(slot, row, x, row * pitch + x);
    }
  }

  __device__ int step_along(int axis, int ny) const {
    return axis == 0 ? 1 : (axis == 1 ? pitch : pitch * ny);
  }
  __device__ int start_of_line(int axis, int line, int ny) const {
    if (axis == 0) return line * pitch;
    return nx.quotient(line) * (axis == 1 ? pitch * ny : pitch) + nx.remainder(line);
  }
};

/// A spline's factors are loaded along with its values, so short bursts are enough.
template <class Real>
struct ShortLine : SharedLineOf<Real> {
  static constexpr int burst = 4;
};

/// Along a periodic line, whose stencil's offset is within the period.
template <class Kind, class Real>
__device__ void shift_line(const Kind stencil, int nodes, ShortLine<Real> from,
                           ShortLine<Real> to) {
  constexpr int held = Kind::taps - 1;
  constexpr int burst = ShortLine<Real>::burst;
  int source = stencil.offset;
  const auto next = [&] {
    const Real value = from(source);
    source = source + 1 == nodes ? 0 : source + 1;
    return value;
  };
  Real window[held + burst];
  VLASTA_UNROLL
  for (int node = 0; node < held; ++node) window[node + burst] = next();
#pragma unroll 2
  for (int first = 0; first < nodes; first += burst) {
    VLASTA_UNROLL
    for (int node = 0; node < held + burst; ++node)
      window[node] = node < held ? window[node + burst] : next();
    VLASTA_UNROLL
    for (int node = 0; node < burst; ++node) {
      const Real value = stencil.apply([&](int tap) { return window[node + tap]; });
      if (first + node < nodes) to.set(first + node, value);
    }
  }
}

/// A block walks through items. It holds one at a time, which each axis moves from one half of
/// shared memory to the other, a thread a line.
template <class Kind, int Bands, class Real>
__global__ void __launch_bounds__(most_threads, 1)
    drift_spaces(const __grid_constant__ Sweep sweep, const Rows<Real> f, const SpaceLayout layout,
                 const MomentParts parts) {
  extern __shared__ __align__(16) double shared[];
  auto* const stencils = reinterpret_cast<Kind*>(shared);
  double* const tables = reinterpret_cast<double*>(stencils + max_group_axes * items_at_once);
  const auto thread = static_cast<int>(threadIdx.x);
  const auto threads = static_cast<int>(blockDim.x);
  const int ny = sweep.axes[1].points;
  int table_size = 0;
  for (int axis = 0; Bands > 0 && axis < sweep.dimensions; ++axis) {
    SplineFactors factors = sweep.axes[axis].spline;
    start_sharing(factors, tables + table_size, thread, threads);
    table_size += factors.table_size();
  }
  Real* current = reinterpret_cast<Real*>(tables + table_size);
  Real* other = current + layout.size;

  const auto start_loading = [&](int item, Real* to) {
    layout.for_own_points(parts.points, [&](int, int row, int x, int place) {
      __pipeline_memcpy_async(to + place, f.at(row) + item * f.item_step + x, sizeof(Real));
    });
  };
  Totals<double> totals;
  double density[most_slots] = {};
  const Range items = parts.items();
  start_loading(items.begin, current);
  for (int item = items.begin; item < items.end; ++item) {
    const int turn_of_item = (item - items.begin) % items_at_once;
    for (int at = thread; turn_of_item == 0 && at < sweep.dimensions * items_at_once;
         at += threads) {
      const int axis = at / items_at_once;
      const double cells =
          sweep.displacement.cells(axis, min(item + at % items_at_once, items.end - 1));
      Kind stencil = Kind::at(sweep.scheme, sweep.axes[axis].foot(cells));
      stencil.offset = wrap(stencil.offset, sweep.axes[axis].points);
      stencils[at] = stencil;
    }
    finish_loading();
    // There is no room for the next item yet.
    for (int point = thread * lane_block_of<Real>; item + 1 < items.end && point < parts.points;
         point += threads * lane_block_of<Real>) {
      prefetch_to_l2(f.at(layout.nx.quotient(point)) + (item + 1) * f.item_step +
                     layout.nx.remainder(point));
    }

#pragma unroll 1
    for (int turn = 0; turn < sweep.dimensions; ++turn) {
      const int axis = sweep.axis_at(turn);
      const int nodes = sweep.axes[axis].points;
      const int step = layout.step_along(axis, ny);
      for (int line = thread; line * nodes < parts.points; line += threads) {
        const int start = layout.start_of_line(axis, line, ny);
        ShortLine<Real> values{{current + start, step}};
        if constexpr (Bands > 0) {
          SplineFactors factors = sweep.axes[axis].spline;
          factors.tables = tables + (axis > 0 ? sweep.axes[0].spline.table_size() : 0) +
                           (axis > 1 ? sweep.axes[1].spline.table_size() : 0);
          SplineSolver<Bands, ShortLine<Real>>(factors, values).solve();
        }
        shift_line(stencils[axis * items_at_once + turn_of_item], nodes, values,
                   {{other + start, step}});
      }
      __syncthreads();
      std::swap(current, other);
    }

    if (item + 1 < items.end) start_loading(item + 1, other);
    const double weight = sweep.irregular.weights.of_item(item);
    layout.for_own_points(parts.points, [&](int slot, int row, int x, int place) {
      const Real value = current[place];
      store_to_global(f.at(row) + item * f.item_step + x, value);
      density[slot] += weight * value;
      totals.add(value, weight * value);
    });
    totals.weigh(sweep.displacement, item);
    std::swap(current, other);
  }
  layout.for_own_points(parts.points, [&](int slot, int row, int x, int) {
    parts.own_density()[row * layout.nx.value + x] = density[slot];
  });
  parts.store(totals);
}

/// Enough for the density, and for the lines in as few even rounds as can be.
int threads_for(const Sweep& sweep) {
  int most_lines = 0;
  for (int axis = 0; axis < sweep.dimensions; ++axis)
    most_lines = std::max(most_lines, sweep.lines(axis));
  const int for_lines = divide_up(most_lines, divide_up(most_lines, most_threads));
  return round_up(std::max(for_lines, divide_up(sweep.points(), most_slots)), warp);
}

}  // namespace

template <class Real>
bool drift_small_spaces(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* moments) {
  if (sweep.points() > most_slots * most_threads || sweep.longest_axis() > longest_line ||
      !sweep.is_periodic())
    return false;
  bool fits = false;
  with_stencil<Real>(sweep.scheme, sweep.positive, [&]<class Kind, int Bands>() {
    const SpaceLayout layout(sweep);
    std::size_t bytes =
        max_group_axes * items_at_once * sizeof(Kind) + 2 * sizeof(Real) * layout.size;
    for (int axis = 0; axis < sweep.dimensions; ++axis)
      bytes += sizeof(double) * sweep.axes[axis].spline.table_size();
    fits = bytes <= shared_memory_limit();
    if (!fits) return;
    const auto kernel = drift_spaces<Kind, Bands, Real>;
    const int threads = threads_for(sweep);
    const MomentParts parts(device, sweep.points(), f.batch, 1,
                            resident_blocks(kernel, threads, bytes), sweep.shape.cuda_march);
    kernel<<<parts.blocks(), threads, bytes, device.stream>>>(sweep, f, layout, parts);
    parts.add_up(device, moments);
  });
  return fits;
}

template bool drift_small_spaces(Cuda&, const Sweep&, const Rows<double>&, double*);
template bool drift_small_spaces(Cuda&, const Sweep&, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
