#include <bit>

#include "codelets/sweep/cuda/bundle.cuh"
#include "codelets/sweep/irregular/pass.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int most_threads = 512;
/// As many as the bundles of one multiprocessor can keep busy; it sets their share of registers.
constexpr int resident_threads = 768;
/// Lines that shared memory cannot hold go through this many bundles of scratch.
constexpr int scratch_bundles = 128;
constexpr int longest_in_any_shared_memory = 8192;

template <class Kind, int Bands, bool InShared, class Real>
__global__ void __launch_bounds__(resident_threads, 1)
    shift_bundles(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> f,
                  const __grid_constant__ LineGrid grid, double* lost) {
  extern __shared__ __align__(16) double shared[];
  SweptAxis axis = sweep.axes[grid.axis];
  double* after_tables = shared + axis.spline.table_size();
  const Bundle<Kind, Bands, Real> bundle{
      sweep,
      axis,
      f,
      grid,
      reinterpret_cast<Real*>(InShared ? after_tables
                                       : grid.bundle_scratch +
                                             std::int64_t{blockIdx.x} * grid.bundle_size),
      reinterpret_cast<Lane<Kind>*>(after_tables + (InShared ? grid.bundle_size : 0))};
  if (Bands > 0) start_sharing(axis.spline, shared, bundle.thread, grid.threads);

  for (std::int64_t index = blockIdx.x; index < grid.bundles; index += gridDim.x) {
    bundle.locate_lanes(index);
    __syncthreads();
    bundle.template start_loading<InShared>();
    bundle.weigh_lanes();
    finish_loading();
    if constexpr (Bands > 0) {
      if (sweep.prepares) bundle.solve();
    }
    bundle.fill_ghosts();
    __syncthreads();
    bundle.store();
    if (lost != nullptr) bundle.count_outflow(lost);
    if (InShared) return;
    __syncthreads();
  }
}

template <class Real>
LineGrid plan_lines(const Sweep& sweep, int axis, const Rows<Real>& f, int nodes,
                    std::size_t shared_values) {
  const int widening = sweep.positive && bands_of(sweep.scheme) > 0 ? 2 : 0;
  const int padded = (nodes + taps_of(sweep.scheme) + widening) | 1;
  LineGrid grid{axis, f.point_step == 1 && sweep.stride(axis) == 1};
  const auto lanes_within = [&](std::size_t values) {
    return static_cast<int>(
        std::bit_floor(std::max<std::size_t>(values * values_a_double<Real> / padded, 1)));
  };
  // Small bundles let many blocks overlap, but adjacent lines need whole sectors of memory.
  const int threads = std::min(sweep.shape.cuda_threads * values_a_double<Real>, most_threads);
  grid.lanes = std::min(lanes_within(40UL * threads), threads);
  // Between uneven nodes, the lines of a bundle share their tables.
  if (sweep.irregular.takes(axis) && !sweep.irregular.axes[axis]->uniform) {
    grid.lanes = std::max(grid.lanes, std::min(lanes_within(shared_values / 3), 8));
  }
  const bool in_pairs = axis == 0 && shifts_in_pairs(sweep);
  if (in_pairs) grid.lanes = std::max(grid.lanes, 2);
  if (!grid.rows) {
    grid.lanes =
        std::max({grid.lanes, std::min(lanes_within(shared_values / 3), 16 * values_a_double<Real>),
                  std::min(lanes_within(shared_values), 4 * values_a_double<Real>)});
  }
  grid.threads = std::clamp(static_cast<int>(std::bit_floor(std::size_t{1} * grid.lanes * nodes /
                                                            (32 * values_a_double<Real>))),
                            threads, most_threads);
  grid.in_packets = f.point_step != 1 && grid.lanes * sizeof(Real) >= 16;
  grid.node_pitch = grid.rows ? 1 : grid.lanes;
  grid.lane_pitch = grid.rows ? padded : 1;
  grid.bundle_size = divide_up(grid.lanes * padded, values_a_double<Real>);
  // An irregular solve waits on its tables, so more threads pay for what each of them repeats.
  const int shortest_segment =
      sweep.irregular.takes(axis) ? spline_reach(bands_of(sweep.scheme)) : 128;
  grid.segment = std::max(divide_up(nodes, grid.threads / grid.lanes), shortest_segment) | 1;
  grid.row_step = sweep.stride(axis) / f.length;
  grid.value_step = sweep.stride(axis) % f.length * f.point_step;
  const std::int64_t lines = sweep.lines(axis);
  const int items = in_pairs ? 2 * sweep.irregular.mirrors->reflection.pairs_in(f.batch) : f.batch;
  grid.bundles = f.point_step == 1 ? divide_up<std::int64_t>(lines * items, grid.lanes)
                                   : lines * divide_up(f.batch, grid.lanes);
  return grid;
}

}  // namespace

template <class Real>
BundleLaunch plan_bundles(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& f,
                          int nodes, std::size_t tables, std::size_t lane_bytes) {
  const std::size_t shared_values = shared_memory_limit() / sizeof(double) - tables - lane_bytes;
  LineGrid grid = plan_lines(sweep, axis, f, nodes, shared_values);
  const std::size_t bundle_size = grid.bundle_size;
  const bool in_shared = bundle_size <= shared_values;
  if (!in_shared) grid.bundle_scratch = Scratch(device.scratch).take(scratch_bundles * bundle_size);
  const int neighbours =
      grid.rows ? std::max(nodes > 16 ? warp : 16, grid.threads / grid.lanes) : grid.lanes;
  return {grid, in_shared,
          dim3(in_shared ? grid.bundles : std::min<std::int64_t>(grid.bundles, scratch_bundles)),
          dim3(neighbours, grid.threads / neighbours),
          (tables + (in_shared ? bundle_size : 0)) * sizeof(double) + grid.lanes * lane_bytes};
}

template <class Real>
void shift_lines(Cuda& device, const Sweep& sweep, int stage, const Rows<Real>& f, double* lost) {
  const int axis = sweep.axis_of(stage);
  if (sweep.irregular.takes(axis)) return shift_irregular_lines(device, sweep, axis, f, lost);
  with_stencil<Real>(sweep.scheme, sweep.positive, [&]<class Kind, int Bands>() {
    const SweptAxis& along = sweep.axes[axis];
    BundleLaunch launch = plan_bundles(device, sweep, axis, f, along.points,
                                       along.spline.table_size(), sizeof(Lane<Kind>));
    launch.grid.stage = stage;
    const auto kernel = launch.in_shared ? shift_bundles<Kind, Bands, true, Real>
                                         : shift_bundles<Kind, Bands, false, Real>;
    allow_shared_memory(kernel, launch.bytes);
    kernel<<<launch.blocks, launch.threads, launch.bytes, device.stream>>>(sweep, f, launch.grid,
                                                                           lost);
  });
}

std::size_t lines_scratch(const Sweep& sweep) {
  const int nodes = std::max(sweep.longest_axis(), longest_irregular_line(sweep));
  return nodes <= longest_in_any_shared_memory
             ? 0
             : scratch_bundles * (nodes + max_taps + 1UL) + Scratch::slack;
}

template BundleLaunch plan_bundles(Cuda&, const Sweep&, int, const Rows<double>&, int, std::size_t,
                                   std::size_t);
template BundleLaunch plan_bundles(Cuda&, const Sweep&, int, const Rows<float>&, int, std::size_t,
                                   std::size_t);
template void shift_lines(Cuda&, const Sweep&, int, const Rows<double>&, double*);
template void shift_lines(Cuda&, const Sweep&, int, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
