#include <cuda_pipeline.h>

#include <bit>

#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta {
namespace {

constexpr int most_threads = 512;
/// As many as the slabs of one multiprocessor can keep busy; it sets their share of registers.
constexpr int resident_threads = 768;
/// Lines that shared memory cannot hold go through this many slabs of scratch.
constexpr int scratch_slabs = 128;
constexpr int longest_in_any_shared_memory = 8192;

/// A block takes `lanes` whole lines at a time into a slab.
struct LineGrid {
  int axis = 0;
  bool rows = false;  ///< Each line is contiguous; otherwise neighbouring lines are.
  bool in_pairs = false;
  int lanes = 0;
  int threads = 0;
  int node_pitch = 0;
  int lane_pitch = 0;
  int segment = 0;  ///< The nodes of a spline that one thread solves.
  std::int64_t slabs = 0;
  double* slab_scratch = nullptr;

  __host__ __device__ int slab_size(int nodes) const { return lanes * (nodes | 1); }
};

template <int Taps>
struct Lane {
  Stencil<Taps> stencil;
  std::int64_t offset;
  int first_row;
  int line;
  int item;  ///< -1 past the last line.
};

template <int Taps>
__device__ Lane<Taps> describe_lane(const Sweep& sweep, const Rows& f, const LineGrid& grid,
                                    std::int64_t slab, int lane) {
  const int lines = sweep.lines(grid.axis);
  Lane<Taps> own;
  if (f.point_step == 1) {
    const std::int64_t index = slab * grid.lanes + lane;
    own.item = static_cast<int>(index / lines);
    own.line = static_cast<int>(index % lines);
  } else {
    const int slabs_a_line = divide_up(f.batch, grid.lanes);
    own.item = static_cast<int>(slab % slabs_a_line) * grid.lanes + lane;
    own.line = static_cast<int>(slab / slabs_a_line);
  }
  if (own.item >= f.batch) own.item = -1;
  const int first_point = sweep.first_point_of_line(grid.axis, own.line);
  own.first_row = first_point / f.length;
  own.offset = first_point % f.length * f.point_step + own.item * f.item_step;
  if (own.item >= 0 && sweep.interpolates) {
    own.stencil = sweep.axes[grid.axis].stencil<Taps>(
        sweep.scheme, sweep.displacement.cells(grid.axis, own.item));
  }
  return own;
}

/// For all threads of a block.
template <int Bands>
__device__ void solve_slab(const SplineFactors& factors, const LineGrid& grid, double* slab) {
  const int lane = static_cast<int>(threadIdx.x) % grid.lanes;
  const int first = static_cast<int>(threadIdx.x) / grid.lanes * grid.segment;
  SharedLine line{slab + lane * grid.lane_pitch, grid.node_pitch};
  SplineSolver<Bands, SharedLine> solver(factors, line);
  const Range own = Range{first, first + grid.segment}.overlap({0, factors.band_rows});
  const int reach = own.empty() ? 0 : spline_reach(Bands);
  // Each first round only reads what the neighbouring segment is about to overwrite.
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    solver.eliminate(round == 0 ? Range{first - reach, first} : own, round == 1);
    __syncthreads();
  }
  if (first == 0 || !own.empty()) solver.solve_border();
  solver.restart();
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
    solver.substitute(round == 0 ? Range{own.end, own.end + reach} : own, round == 1);
    if (round == 1 && first == 0) solver.store_border();
    __syncthreads();
  }
}

template <int Taps>
__device__ double shifted_value(const SweptAxis& axis, const Stencil<Taps>& stencil,
                                const SharedLine& line, int node) {
  int first = node + stencil.offset;
  if (axis.periodic) first = wrap(first, axis.points);
  if (first >= 0 && first + Taps <= axis.points) {
    return stencil.apply([&](int tap) { return line(first + tap); });
  }
  return stencil.apply([&](int tap) { return extend(axis, line)(first + tap); });
}

template <int Taps, int Bands, bool InShared>
__global__ void __launch_bounds__(resident_threads, 1)
    shift_slabs(const __grid_constant__ Sweep sweep, const Rows f,
                const __grid_constant__ LineGrid grid, double* lost) {
  extern __shared__ __align__(16) double shared[];
  const SweptAxis& axis = sweep.axes[grid.axis];
  const int slab_size = grid.slab_size(axis.points);
  double* slab = InShared ? shared : grid.slab_scratch + std::int64_t{blockIdx.x} * slab_size;
  auto* lanes = reinterpret_cast<Lane<Taps>*>(shared + (InShared ? slab_size : 0));

  // Neighbouring threads take neighbours in memory.
  const int thread = static_cast<int>(threadIdx.x);
  const int node_step = grid.rows ? max(axis.points > 16 ? warp : 16, grid.threads / grid.lanes)
                                  : grid.threads / grid.lanes;
  const int lane_step = grid.threads / node_step;
  const int first_node = grid.rows ? thread % node_step : thread / lane_step;
  const int first_lane = grid.rows ? thread / node_step : thread % lane_step;
  const int row_step = sweep.stride(grid.axis) / f.length;
  const std::int64_t value_step = sweep.stride(grid.axis) % f.length * f.point_step;
  const auto for_own_nodes = [&](Range nodes, const auto& prepare) {
    for (int index = first_lane; index < grid.lanes && lanes[index].item >= 0; index += lane_step) {
      const Lane<Taps>& lane = lanes[index];
      const auto visit = prepare(lane, SharedLine{slab + index * grid.lane_pitch, grid.node_pitch});
      const int first_row = lane.first_row;
      const std::int64_t offset = lane.offset;
      for (int node = nodes.begin + first_node; node < nodes.end; node += node_step) {
        visit(node, f.at(first_row + node * row_step) + offset + node * value_step);
      }
    }
  };

  for (std::int64_t index = blockIdx.x; index < grid.slabs; index += gridDim.x) {
    if (thread < grid.lanes) lanes[thread] = describe_lane<Taps>(sweep, f, grid, index, thread);
    __syncthreads();
    if (InShared && grid.in_pairs) {
      // Copies of 16 bytes go past L1, of which the slabs leave little.
      const int pairs = grid.lanes / 2;
      const int index_of_lane = 2 * (thread % pairs);
      const Lane<Taps>& lane = lanes[index_of_lane];
      const int first_row = lane.first_row;
      const std::int64_t offset = lane.offset;
      for (int node = lane.item < 0 ? axis.points : thread / pairs; node < axis.points;
           node += grid.threads / pairs) {
        __pipeline_memcpy_async(slab + node * grid.lanes + index_of_lane,
                                f.at(first_row + node * row_step) + offset + node * value_step,
                                2 * sizeof(double));
      }
    } else {
      for_own_nodes({0, axis.points}, [](const Lane<Taps>&, SharedLine line) {
        return [line](int node, const double* value) {
          if (InShared)
            __pipeline_memcpy_async(line.first + node * line.pitch, value, sizeof(double));
          if (!InShared) line.set(node, *value);
        };
      });
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    if constexpr (Bands > 0) {
      if (sweep.prepares) solve_slab<Bands>(axis.spline, grid, slab);
    }
    const int counter = grid.threads - 1 - thread;
    if (lost != nullptr && counter < grid.lanes && lanes[counter].item >= 0) {
      const Lane<Taps>& lane = lanes[counter];
      const SharedLine line{slab + counter * grid.lane_pitch, grid.node_pitch};
      const auto weight = [&](int tap) { return lane.stencil.weight[tap]; };
      lost[std::int64_t{lane.line} * f.batch + lane.item] =
          sweep.counts_outflow(grid.axis, sweep.first_point_of_line(grid.axis, lane.line))
              ? extend(axis, line).outflow(lane.stencil.offset, Taps, weight)
              : 0;
    }
    for_own_nodes(sweep.interpolates ? axis.kept : Range{0, axis.points},
                  [&](const Lane<Taps>& lane, SharedLine line) {
                    return [&, line, stencil = lane.stencil](int node, double* value) {
                      *value = sweep.interpolates ? shifted_value(axis, stencil, line, node)
                                                  : line(node);
                    };
                  });
    __syncthreads();
  }
}

LineGrid plan_lines(const Sweep& sweep, int axis, const Rows& f, std::size_t shared_values) {
  const int nodes = sweep.axes[axis].points;
  LineGrid grid{axis, f.point_step == 1 && sweep.stride(axis) == 1};
  const auto lanes_within = [&](std::size_t values) {
    return static_cast<int>(std::bit_floor(std::max<std::size_t>(values / (nodes | 1), 1)));
  };
  // Small slabs let many blocks overlap, but adjacent lines need whole sectors of memory.
  grid.lanes = std::min(lanes_within(36UL * sweep.shape.cuda_threads), sweep.shape.cuda_threads);
  if (!grid.rows) {
    grid.lanes = std::max({grid.lanes, std::min(lanes_within(shared_values / 3), 16),
                           std::min(lanes_within(shared_values), 4)});
  }
  grid.threads =
      std::clamp(static_cast<int>(std::bit_floor(std::size_t{1} * grid.lanes * nodes / 32)),
                 sweep.shape.cuda_threads, most_threads);
  grid.in_pairs = f.point_step != 1 && grid.lanes > 1 && !getenv("NOPAIRS");
  grid.node_pitch = grid.rows ? 1 : grid.lanes;
  grid.lane_pitch = grid.rows ? nodes | 1 : 1;
  grid.segment = std::max(divide_up(nodes, grid.threads / grid.lanes), 128) | 1;
  grid.slabs = f.point_step == 1
                   ? divide_up<std::int64_t>(std::int64_t{sweep.lines(axis)} * f.batch, grid.lanes)
                   : std::int64_t{sweep.lines(axis)} * divide_up(f.batch, grid.lanes);
  return grid;
}

}  // namespace

void shift_lines(Cuda& device, const Sweep& sweep, int axis, const Rows& f, double* lost) {
  with_taps_and_bands(sweep.scheme, [&]<int Taps, int Bands>() {
    const std::size_t shared_values = shared_memory_limit() / sizeof(double) - 64;
    LineGrid grid = plan_lines(sweep, axis, f, shared_values);
    const std::size_t slab_size = grid.slab_size(sweep.axes[axis].points);
    const bool in_shared = slab_size <= shared_values;
    if (!in_shared) grid.slab_scratch = Scratch(device.scratch).take(scratch_slabs * slab_size);
    const auto kernel =
        in_shared ? shift_slabs<Taps, Bands, true> : shift_slabs<Taps, Bands, false>;
    const std::size_t bytes =
        (in_shared ? slab_size * sizeof(double) : 0) + grid.lanes * sizeof(Lane<Taps>);
    allow_shared_memory(kernel, bytes);
    const std::int64_t blocks =
        std::min<std::int64_t>(grid.slabs, in_shared ? 1 << 30 : scratch_slabs);
    kernel<<<blocks, grid.threads, bytes, device.stream>>>(sweep, f, grid, lost);
  });
}

std::size_t lines_scratch(const Sweep& sweep) {
  const int nodes = sweep.longest_axis();
  return nodes <= longest_in_any_shared_memory ? 0 : scratch_slabs * (nodes + 1UL) + Scratch::slack;
}

}  // namespace vlasta
