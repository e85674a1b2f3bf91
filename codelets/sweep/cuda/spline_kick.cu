#include <cuda/atomic>

#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/divisor.hpp"
#include "codelets/sweep/cuda/kicked_piece.cuh"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

/// A group of items fills a cache line.
template <class Real>
constexpr int lanes_of = lane_block_of<Real>;
/// As many as have registers enough on one multiprocessor.
template <int Bands, class Real>
constexpr int resident_threads = std::is_same_v<Real, float> ? 1024 : (Bands == 1 ? 768 : 640);

/// The share of L2 above which a group no longer stays there through one, two and three stages.
constexpr double most_of_l2[] = {INFINITY, 0.35, 0.1};
/// The share of L2 that the lags of all stages span together.
constexpr double lags_in_l2 = 0.28;

/// The blocks that take a group along one axis.
template <int Bands, class Real>
struct Stage {
  CutLine<Bands, Real> line;
  int index = 0;
  int axis = 0;
  int first_block = 0;  ///< Within a round.
  int lines = 0;
  Divisor lines_a_block;
  Divisor stride;
};

/// Blocks come in rounds. In each, the first stage takes a new group, and each later stage the
/// group that is `lag` rounds behind the stage before: far enough to be done, and near enough to be
/// in L2.
template <int Bands, class Real>
struct Pipeline {
  Stage<Bands, Real> stages[max_group_axes];
  int stage_count = 0;
  Divisor blocks_a_round;
  Divisor row_length;
  int groups = 0;
  int lag = 0;
  int points = 0;           ///< Of a group. The planes of a third axis may be groups of their own.
  int loss_rows = 0;        ///< For each such plane.
  int* finished = nullptr;  ///< For each group, how many blocks are done with it.
  double* lost = nullptr;
  int stencils_at = 0;  ///< In shared memory.
};

using BlockCount = cuda::atomic_ref<int, cuda::thread_scope_device>;

/// A thread takes one piece, and a block a few whole lines of a group. A block only waits for
/// blocks with lower indices, which the GPU starts first, as CUB's scans assume too.
template <int Bands, bool HasShears, class Real>
__global__ void __launch_bounds__(resident_threads<Bands, Real>, 1)
    kick_in_stages(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> f,
                   const __grid_constant__ Pipeline<Bands, Real> pipeline) {
  constexpr int lanes = lanes_of<Real>;
  extern __shared__ __align__(16) double shared[];
  __shared__ SplineStencil<Bands, Real> stencils[lanes];
  __shared__ Real losses[resident_threads<Bands, Real> / warp * lanes];
  const int in_round = pipeline.blocks_a_round.remainder(static_cast<int>(blockIdx.x));
  const int turn = (in_round >= pipeline.stages[1].first_block ? 1 : 0) +
                   (in_round >= pipeline.stages[2].first_block ? 1 : 0);
  const int group =
      pipeline.blocks_a_round.quotient(static_cast<int>(blockIdx.x)) - turn * pipeline.lag;
  if (group < 0 || group >= pipeline.groups) return;
  const Stage<Bands, Real>& stage = pipeline.stages[turn];
  const SweptAxis& axis = sweep.axes[stage.axis];
  const auto plane = static_cast<int>(blockIdx.y);
  const int block = in_round - stage.first_block;
  const auto thread = static_cast<int>(threadIdx.x);
  const auto threads = static_cast<int>(blockDim.x);
  const auto lane = static_cast<int>(threadIdx.x % lanes);
  const int item = group * lanes + lane;

  KickedPiece<Bands, Real> own;
  own.index = stage.lines_a_block.quotient(static_cast<int>(threadIdx.x / lanes));
  const int own_line = stage.lines_a_block.remainder(static_cast<int>(threadIdx.x / lanes));
  const int line = block * stage.lines_a_block.value + own_line;
  const bool has_piece = own.index < stage.line.pieces && line < stage.lines;
  const bool works = has_piece && item < f.batch;
  const int first_point = plane * pipeline.points + line +
                          stage.stride.quotient(line) * stage.stride.value * (axis.points - 1);

  // The lanes of a piece look up one address each, so no axis or tiling needs code of its own.
  auto* const table = reinterpret_cast<Real**>(shared);
  Real** const nodes = table + (own_line * stage.line.pieces + 1) * piece_nodes;
  if (has_piece && lane < piece_nodes) {
    const int point =
        first_point + min(own.first_node() + lane, axis.points - 1) * stage.stride.value;
    nodes[own.first_node() + lane] = f.at(pipeline.row_length.quotient(point)) +
                                     pipeline.row_length.remainder(point) * f.point_step;
  }
  const BlockCount finished(pipeline.finished[plane * pipeline.groups + group]);
  if (turn > 0) {
    while (thread == threads - 1 && finished.load(cuda::memory_order_acquire) < stage.first_block) {
    }
    __syncthreads();
  }
  __syncwarp();
  if (works) {
    own.load(axis, [&](bool wanted, int slot) {
      return load_from_l2_if(wanted, nodes[own.first_node() + slot] + item);
    });
  }
  // In a shear each line has stencils of its own, which its first piece works out.
  auto* const sheared =
      reinterpret_cast<SplineStencil<Bands, Real>*>(shared + pipeline.stencils_at);
  if (HasShears && works && own.index == 0) {
    sheared[thread] = spline_stencil<Bands, Real>(
        axis, sweep.cells(stage.index, item, plane * stage.lines + line));
  } else if (!HasShears && thread < lanes) {
    stencils[lane] = spline_stencil<Bands, Real>(
        axis, sweep.displacement.cells(stage.axis, min(item, f.batch - 1)));
  }
  const Mailbox<Bands, Real> mailbox{
      reinterpret_cast<Real*>(table + (threads / lanes + 2) * piece_nodes), threads};
  if (works) mailbox.post(thread, own.sums(stage.line));
  __syncthreads();

  const bool is_last = turn == pipeline.stage_count - 1;
  const CachePolicy policy = is_last ? evict_first() : evict_normally();
  Real loss = 0;
  if (works) {
    loss =
        own.shift(axis, stage.line,
                  mailbox.around(stage.line, own.index, thread, stage.lines_a_block.value * lanes),
                  HasShears ? sheared[own_line * lanes + lane] : stencils[lane],
                  [&](bool wanted, int node, Real value) {
                    store_if(wanted, nodes[node] + item, value, policy);
                  });
    if (sweep.has_halo() && !sweep.counts_outflow(stage.axis, first_point)) loss = 0;
  }
  const double sum = sum_over_lanes(loss, lanes, losses);
  if (thread >= warp) return;
  // The stages add in turn, so the order is fixed.
  if (pipeline.lost != nullptr && axis.spills() && thread < lanes && item < f.batch)
    atomicAdd(pipeline.lost + std::int64_t{plane * pipeline.loss_rows + block} * f.batch + item,
              sum);
  __syncwarp();
  if (thread == 0 && !is_last) finished.fetch_add(1, cuda::memory_order_release);
}

/// The size of block that leaves the fewest threads of a multiprocessor idle; 0 if a line needs
/// more.
int best_threads(const Sweep& sweep, Range stages, int lanes, int resident) {
  int best = 0;
  double least_time = INFINITY;
  for (int threads = round_up(resident / 6, warp); threads <= resident; threads += warp) {
    double time = 0;
    for (int stage = stages.begin; stage < stages.end; ++stage) {
      const int axis = sweep.axis_of(stage);
      const int line = divide_up(sweep.axes[axis].points, piece_nodes) * lanes;
      const int busy = resident / threads * std::min(threads / line, sweep.lines(axis)) * line;
      time += 1.0 / busy;
    }
    // Blocks overlap each other's loads, so several small ones are better than a large one.
    time *= 1 + 0.6 * threads / resident;
    if (time < least_time) best = threads;
    least_time = std::min(time, least_time);
  }
  return best;
}

template <int Bands, class Real>
bool launch(Cuda& device, const Sweep& sweep, Range stages, const Rows<Real>& f, double* outflow,
            bool accumulate) {
  constexpr int lanes = lanes_of<Real>;
  Pipeline<Bands, Real> pipeline;
  pipeline.stage_count = stages.size();
  int slowest = 0;
  for (int stage = stages.begin; stage < stages.end; ++stage)
    slowest = std::max(slowest, sweep.axis_of(stage));
  pipeline.points = stages.size() > 1 ? sweep.stride(slowest + 1) : sweep.points();
  const double share_of_l2 =
      1.0 * pipeline.points * lanes * sizeof(Real) / gpu_attribute(cudaDevAttrL2CacheSize);
  const int threads = best_threads(sweep, stages, lanes, resident_threads<Bands, Real>);
  if (threads == 0 || share_of_l2 > most_of_l2[stages.size() - 1]) return false;
  pipeline.groups = divide_up(f.batch, lanes);
  pipeline.lag = static_cast<int>(
      std::clamp<long>(std::lround(lags_in_l2 / stages.size() / share_of_l2), 1, pipeline.groups));
  pipeline.row_length = Divisor(f.length);

  int blocks = 0;
  for (int turn = 0; turn < max_group_axes; ++turn) {
    Stage<Bands, Real>& stage = pipeline.stages[turn];
    stage.first_block = blocks;
    if (turn >= stages.size()) continue;
    stage.index = stages.begin + turn;
    stage.axis = sweep.axis_of(stage.index);
    const SweptAxis& axis = sweep.axes[stage.axis];
    stage.line = {axis.points, axis.periodic};
    stage.lines = pipeline.points / axis.points;
    stage.lines_a_block = Divisor(threads / lanes / stage.line.pieces);
    stage.stride = Divisor(sweep.stride(stage.axis));
    const int count = divide_up(stage.lines, stage.lines_a_block.value);
    if (axis.spills()) pipeline.loss_rows = std::max(pipeline.loss_rows, count);
    blocks += count;
  }
  pipeline.blocks_a_round = Divisor(blocks);

  const int planes = sweep.points() / pipeline.points;
  const int loss_rows = outflow != nullptr ? planes * pipeline.loss_rows : 0;
  const std::size_t counts = divide_up(planes * pipeline.groups, 2);
  const std::size_t size = counts + std::size_t{1} * loss_rows * f.batch;
  double* zeros = Scratch(device.scratch).take(size);
  check(cudaMemsetAsync(zeros, 0, size * sizeof(double), device.stream));
  pipeline.lost = outflow != nullptr ? zeros : nullptr;
  pipeline.finished = reinterpret_cast<int*>(zeros + size - counts);

  const int rounds = pipeline.groups + (stages.size() - 1) * pipeline.lag;
  std::size_t bytes = (threads / lanes + 2) * piece_nodes * sizeof(Real*) +
                      threads * sizeof(DecayingSums<Bands, Real>);
  pipeline.stencils_at = static_cast<int>(divide_up(bytes, sizeof(double)));
  int most_lines = 0;
  for (int turn = 0; sweep.has_shears && turn < stages.size(); ++turn)
    most_lines = std::max(most_lines, pipeline.stages[turn].lines_a_block.value);
  bytes = pipeline.stencils_at * sizeof(double) +
          std::size_t{1} * most_lines * lanes * sizeof(SplineStencil<Bands, Real>);
  const auto kernel =
      sweep.has_shears ? kick_in_stages<Bands, true, Real> : kick_in_stages<Bands, false, Real>;
  // Its static arrays count too.
  allow_shared_memory(kernel, bytes + (8 << 10));
  kernel<<<dim3(blocks * rounds, planes), threads, bytes, device.stream>>>(sweep, f, pipeline);
  if (outflow != nullptr) sum_columns(device, zeros, loss_rows, f.batch, outflow, accumulate);
  return true;
}

}  // namespace

template <class Real>
bool kick_splines(Cuda& device, const Sweep& sweep, Range stages, const Rows<Real>& f,
                  double* outflow, bool accumulate) {
  return (bands_of(sweep.scheme) == 1 ? launch<1, Real> : launch<2, Real>)(device, sweep, stages, f,
                                                                           outflow, accumulate);
}

std::size_t spline_kick_scratch(const Sweep& sweep, int batch) {
  return std::size_t{1} * sweep.axes[2].points * divide_up(batch, lane_block);
}

template bool kick_splines(Cuda&, const Sweep&, Range, const Rows<double>&, double*, bool);
template bool kick_splines(Cuda&, const Sweep&, Range, const Rows<float>&, double*, bool);

}  // namespace vlasta::inline codelets
