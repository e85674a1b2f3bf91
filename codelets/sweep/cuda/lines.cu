#include <cuda_pipeline.h>

#include <bit>

#include "codelets/common/scratch.hpp"
#include "codelets/spline/solve.hpp"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta {
namespace {

constexpr int most_threads = 512;
/// Lines that shared memory cannot hold go through this many slabs of scratch.
constexpr int scratch_slabs = 128;
constexpr int longest_in_any_shared_memory = 8192;

/// A block takes `lanes` whole lines at a time into a slab.
struct LineGrid {
  int axis = 0;
  bool rows = false;  ///< Each line is contiguous; otherwise neighbouring lines are.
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
  int first_point;
  int line;
  int item;  ///< -1 past the last line.
};

template <int Taps>
__device__ Lane<Taps> describe_lane(const Sweep& sweep, const Strip& strip, const LineGrid& grid,
                                    std::int64_t slab, int lane) {
  const int lines = sweep.lines(grid.axis);
  Lane<Taps> own;
  if (strip.points_are_contiguous()) {
    const std::int64_t index = slab * grid.lanes + lane;
    own.item = static_cast<int>(index / lines);
    own.line = static_cast<int>(index % lines);
  } else {
    const int slabs_a_line = divide_up(strip.batch, grid.lanes);
    own.item = static_cast<int>(slab % slabs_a_line) * grid.lanes + lane;
    own.line = static_cast<int>(slab / slabs_a_line);
  }
  if (own.item >= strip.batch) own.item = -1;
  own.first_point = sweep.first_point_of_line(grid.axis, own.line);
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
__global__ void __launch_bounds__(most_threads, 2)
    shift_slabs(const __grid_constant__ Sweep sweep, const __grid_constant__ Strip strip,
                const __grid_constant__ LineGrid grid, double* lost) {
  extern __shared__ double shared[];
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
  const int stride = sweep.stride(grid.axis);
  const auto for_own_nodes = [&](Range nodes, const auto& prepare) {
    for (int lane = first_lane; lane < grid.lanes && lanes[lane].item >= 0; lane += lane_step) {
      const auto visit =
          prepare(lanes[lane], SharedLine{slab + lane * grid.lane_pitch, grid.node_pitch});
      const std::int64_t item_offset = lanes[lane].item * strip.item_step;
      const int first_point = lanes[lane].first_point;
      for (int node = nodes.begin + first_node; node < nodes.end; node += node_step) {
        visit(node, strip.at(first_point + node * stride) + item_offset);
      }
    }
  };

  for (std::int64_t index = blockIdx.x; index < grid.slabs; index += gridDim.x) {
    if (thread < grid.lanes) lanes[thread] = describe_lane<Taps>(sweep, strip, grid, index, thread);
    __syncthreads();
    for_own_nodes({0, axis.points}, [](const Lane<Taps>&, SharedLine line) {
      return [line](int node, const double* f) {
        if (InShared) __pipeline_memcpy_async(line.first + node * line.pitch, f, sizeof(double));
        if (!InShared) line.set(node, *f);
      };
    });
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
      lost[std::int64_t{lane.line} * strip.batch + lane.item] =
          sweep.counts_outflow(grid.axis, lane.first_point)
              ? extend(axis, line).outflow(lane.stencil.offset, Taps, weight)
              : 0;
    }
    for_own_nodes(sweep.interpolates ? axis.kept : Range{0, axis.points},
                  [&](const Lane<Taps>& lane, SharedLine line) {
                    return [&, line, stencil = lane.stencil](int node, double* f) {
                      *f = sweep.interpolates ? shifted_value(axis, stencil, line, node)
                                              : line(node);
                    };
                  });
    __syncthreads();
  }
}

LineGrid plan_lines(const Sweep& sweep, int axis, const Strip& strip, std::size_t shared_values) {
  const int nodes = sweep.axes[axis].points;
  LineGrid grid{axis, strip.points_are_contiguous() && sweep.stride(axis) == 1};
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
  grid.node_pitch = grid.rows ? 1 : grid.lanes;
  grid.lane_pitch = grid.rows ? nodes | 1 : 1;
  grid.segment = std::max(divide_up(nodes, grid.threads / grid.lanes), 128) | 1;
  grid.slabs =
      strip.points_are_contiguous()
          ? divide_up<std::int64_t>(std::int64_t{sweep.lines(axis)} * strip.batch, grid.lanes)
          : std::int64_t{sweep.lines(axis)} * divide_up(strip.batch, grid.lanes);
  return grid;
}

}  // namespace

void shift_lines(Cuda& device, const Sweep& sweep, int axis, const Strip& strip, double* lost) {
  with_taps_and_bands(sweep.scheme, [&]<int Taps, int Bands>() {
    const std::size_t shared_values = shared_memory_limit() / sizeof(double) - 64;
    LineGrid grid = plan_lines(sweep, axis, strip, shared_values);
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
    kernel<<<blocks, grid.threads, bytes, device.stream>>>(sweep, strip, grid, lost);
  });
}

std::size_t lines_scratch(const Sweep& sweep) {
  const int nodes = sweep.longest_axis();
  return nodes <= longest_in_any_shared_memory ? 0 : scratch_slabs * (nodes + 1UL) + Scratch::slack;
}

}  // namespace vlasta
