#include <array>
#include <bit>

#include "codelets/common/launch.cuh"
#include "codelets/polar/plane_sweep.hpp"
#include "codelets/spline/shared_lines.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int threads = 128;
/// Small bundles let many blocks overlap.
constexpr int usual_bundle = 4608;

/// A block solves `lines` whole lines in shared memory, each thread a segment of one.
struct BundleShape {
  int lines = 0;
  int segment = 0;
  std::size_t bytes = 0;

  BundleShape(const SplineFactors& factors, int fewest_lines) {
    const std::size_t padded = factors.points | 1;
    const auto lines_within = [&](std::size_t values) {
      return static_cast<int>(std::bit_floor(values / padded));
    };
    lines = std::min({std::max(lines_within(usual_bundle), fewest_lines), threads,
                      lines_within(shared_memory_limit() / sizeof(double) - factors.table_size())});
    if (lines < 1)
      throw std::runtime_error("a line of a plane does not fit this GPU's shared memory");
    segment = std::max(divide_up(factors.points, threads / lines), 64) | 1;
    bytes = (factors.table_size() + lines * padded) * sizeof(double);
  }

  __device__ int own_line() const { return static_cast<int>(threadIdx.x) & (lines - 1); }
  __device__ int own_turn() const { return static_cast<int>(threadIdx.x) / lines; }
};

/// The lines count lanes fastest, then rows, then groups.
template <int Bands>
__global__ void __launch_bounds__(threads)
    solve_rows(const __grid_constant__ PlaneSweep sweep, int block, const __grid_constant__ Strip f,
               const __grid_constant__ Strip opposite, BundleShape shape, double* rows) {
  extern __shared__ __align__(16) double shared[];
  __shared__ const double* sources[threads];
  const int thread = static_cast<int>(threadIdx.x);
  const int radii = sweep.grid.radii;
  const int pitch = sweep.row_length() | 1;
  SplineFactors factors = sweep.radial;
  double* bundle = shared + factors.table_size();
  if (Bands > 0) start_sharing(factors, shared, thread, threads);

  const int count = sweep.rows(block).size();
  const int index = min(static_cast<int>(blockIdx.x) * shape.lines + shape.own_line(),
                        sweep.groups() * count * sweep.lanes - 1);
  const int lane = index % sweep.lanes;
  const int row = index / sweep.lanes % count;
  const int group = index / sweep.lanes / count;
  sources[thread] = f.at(sweep.plane_of(group, lane)) + sweep.first_item(group, block, row);
  __syncthreads();
  for (int line = thread / warp; line < shape.lines; line += threads / warp) {
    const double* source = sources[line];
    for (int node = thread % warp; node < radii; node += warp)
      __pipeline_memcpy_async(bundle + line * pitch + sweep.ghosts + node, source + node,
                              sizeof(double));
  }
  const SharedLine line{bundle + shape.own_line() * pitch, 1};
  const double* beyond = opposite.at(sweep.plane_of(group, lane)) +
                         sweep.first_item(sweep.group_of_ghosts(group), block, 0);
  for (int ghost = shape.own_turn(); ghost < sweep.row_length() - radii;
       ghost += threads / shape.lines)
    line.set(sweep.node_of_ghost(ghost), beyond[sweep.source_of_ghost(row, ghost)]);
  finish_loading();

  if constexpr (Bands > 0) {
    // With few threads a line, one takes several shifts.
    const int turns = threads / shape.lines;
    if (turns >= 2 * Bands) {
      const int turn = shape.own_turn();
      const double shift = turn < 2 * Bands ? sweep.ends.shift(line, turn % 2 == 1, turn / 2) : 0;
      __syncthreads();
      const int node = sweep.ends.node(turn % 2 == 1, turn / 2);
      if (turn < 2 * Bands) line.set(node, line.get(node) + shift);
    } else if (shape.own_turn() == 0) {
      sweep.ends.apply<Bands>(line);
    }
    __syncthreads();
    solve_in_segments<Bands>(factors, line, shape.own_turn() * shape.segment, shape.segment);
  }
  double* target = rows + sweep.row_layout().at(group, row) + lane;
  if (sweep.lanes == 1) {
    // A lone plane's coefficients are adjacent along the line, so a warp takes one line.
    __shared__ double* targets[threads];
    targets[thread] = target;
    __syncthreads();
    for (int other = thread / warp; other < shape.lines; other += threads / warp) {
      for (int node = thread % warp; node < sweep.row_length(); node += warp)
        __stcg(targets[other] + node, bundle[other * pitch + node]);
    }
    return;
  }
#pragma unroll 4
  for (int node = shape.own_turn(); node < sweep.row_length(); node += threads / shape.lines)
    __stcg(target + node * sweep.lanes, line.get(node));
}

template <int Bands>
__global__ void __launch_bounds__(threads)
    solve_columns(const __grid_constant__ PlaneSweep sweep, int block,
                  const __grid_constant__ LineBlocks rows, BundleShape shape, double* columns) {
  extern __shared__ __align__(16) double shared[];
  const int angles = sweep.grid.angles;
  SplineFactors factors = sweep.poloidal;
  const SharedLine line{shared + factors.table_size() + shape.own_line(), shape.lines};
  if (Bands > 0) start_sharing(factors, shared, static_cast<int>(threadIdx.x), threads);

  const Range own = sweep.columns(block);
  const int bundles = divide_up(own.size() * sweep.lanes, shape.lines);
  // The last rows to be solved are still in L2, and so will the first be for the interpolation.
  const int group = sweep.groups() - 1 - static_cast<int>(blockIdx.x) / bundles;
  const int column = static_cast<int>(blockIdx.x) % bundles * shape.lines + shape.own_line();
  const bool exists = column < own.size() * sweep.lanes;
  const int turns = threads / shape.lines;
  const PlaneSweep::Layout from = sweep.row_layout();
  for (int source = 0; exists && source < sweep.blocks; ++source) {
    const Range held = sweep.rows(source);
    const double* first = rows.of[source] + from.at(group, 0) + own.begin * sweep.lanes + column;
    for (int row = shape.own_turn(); row < held.size(); row += turns) {
      __pipeline_memcpy_async(line.first + (held.begin + row) * line.pitch, first + from.at(0, row),
                              sizeof(double));
    }
  }
  finish_loading();

  if constexpr (Bands > 0)
    solve_in_segments<Bands>(factors, line, shape.own_turn() * shape.segment, shape.segment);
  if (!exists) return;
  const PlaneSweep::Layout to = sweep.column_layout();
  double* target = columns + to.at(group, 0) + column;
#pragma unroll 4
  for (int row = shape.own_turn(); row < angles + sweep.taps - 1; row += turns)
    __stcg(target + to.at(0, row), line.get(row < angles ? row : row - angles));
}

}  // namespace

void prepare_rows(Cuda& device, const PlaneSweep& sweep, int block, const Strip& f,
                  const Strip& opposite, double* rows) {
  const BundleShape shape(sweep.radial, plane_lanes);
  const auto kernel =
      std::array{solve_rows<0>, solve_rows<1>, solve_rows<2>}.at(sweep.radial.bands);
  allow_shared_memory(kernel, shape.bytes);
  const int lines = sweep.groups() * sweep.rows(block).size() * sweep.lanes;
  kernel<<<divide_up(lines, shape.lines), threads, shape.bytes, device.stream>>>(
      sweep, block, f, opposite, shape, rows);
}

void prepare_columns(Cuda& device, const PlaneSweep& sweep, int block, const LineBlocks& rows,
                     double* columns) {
  if (sweep.poloidal.bands == 0 && rows.of[0] == columns) {
    const PlaneSweep::Layout layout = sweep.column_layout();
    const std::size_t group_bytes = layout.group_step * sizeof(double);
    return check(cudaMemcpy2DAsync(columns + layout.at(0, sweep.grid.angles), group_bytes, columns,
                                   group_bytes, layout.at(0, sweep.taps - 1) * sizeof(double),
                                   sweep.groups(), cudaMemcpyDeviceToDevice, device.stream));
  }
  const BundleShape shape(sweep.poloidal, 2 * plane_lanes);
  const auto kernel =
      std::array{solve_columns<0>, solve_columns<1>, solve_columns<2>}.at(sweep.poloidal.bands);
  allow_shared_memory(kernel, shape.bytes);
  const int bundles =
      sweep.groups() * divide_up(sweep.columns(block).size() * sweep.lanes, shape.lines);
  kernel<<<bundles, threads, shape.bytes, device.stream>>>(sweep, block, rows, shape, columns);
}

}  // namespace vlasta::inline codelets
