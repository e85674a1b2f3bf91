#include "codelets/common/launch.cuh"
#include "codelets/reduction/sum.hpp"
#include "codelets/slab/stage.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int z_a_thread = 4;
constexpr int most_warps = 8;
constexpr int z_a_block = z_a_thread * most_warps;

/// Lanes run along the waves. A thread owns a few z of one μ, and walks through v with its sums in
/// registers. The warps of a block read the same lines along z, which then come from the L1 cache.
template <int Moments>
__global__ void __launch_bounds__(warp* most_warps, 2)
    walk_velocities(const __grid_constant__ SlabStage stage,
                    const __grid_constant__ StageArrays arrays, double* sums_of_mus) {
  constexpr int earlier_arrays = RungeKuttaStage::count - 1;
  extern __shared__ const double* own_rows[];
  __shared__ const double* earlier_rows[earlier_arrays][z_a_block];
  __shared__ double* target_rows[z_a_block];

  const SlabGrid& grid = stage.grid;
  const int own_mu = static_cast<int>(blockIdx.z);
  const int block_z = static_cast<int>(blockIdx.y * blockDim.y) * z_a_thread;
  const int thread = static_cast<int>(threadIdx.y * warp + threadIdx.x);
  const Strip& own = stage.sources() > 0 ? arrays.sources[stage.stage.index] : arrays.target;
  for (int z = thread; z < grid.z_points; z += static_cast<int>(blockDim.y) * warp)
    own_rows[z] = own.at(grid.first_plane(z, own_mu));
  if (thread < z_a_block) {
    const int plane = grid.first_plane(min(block_z + thread, grid.z_points - 1), own_mu);
    target_rows[thread] = arrays.target.at(plane);
    for (int index = 0; index < earlier_arrays; ++index) {
      if (stage.reads(index)) earlier_rows[index][thread] = arrays.sources[index].at(plane);
    }
  }
  __syncthreads();

  const int column = static_cast<int>(blockIdx.x * warp + threadIdx.x);
  const int local_z = static_cast<int>(threadIdx.y) * z_a_thread;
  const int first_z = block_z + local_z;
  if (column >= stage.columns.size() || first_z >= grid.z_points) return;
  const int mu = stage.mus.begin + own_mu;
  const std::int64_t stride = arrays.target.point_step;
  const std::int64_t part = grid.z_points * stride;
  // Past the end of z a thread repeats the last node, and stores nothing.
  const auto z_of = [&](int z) { return min(first_z + z, grid.z_points - 1); };

  StagePoint<double> points[z_a_thread] = {};
  double sums[z_a_thread][Moments + 1] = {};
  VLASTA_UNROLL
  for (int z = 0; z < z_a_thread; ++z) {
    points[z].j0 = arrays.tables[grid.j0_at(mu) + stage.columns.begin + column];
    points[z].damping = arrays.tables[grid.damping_at() + stage.columns.begin + column];
    if (!stage.parts.rate) continue;
    points[z].dy_phi = arrays.field[slab_dy_phi * part + z_of(z) * stride + column];
    points[z].dz_phi = arrays.field[slab_dz_phi * part + z_of(z) * stride + column];
  }
  for (int v = 0; v < grid.v_points; ++v) {
    const std::int64_t at = v * stride + column;
    // All loads are under way before the first is used, and the next v is fetched meanwhile.
    const bool has_next = v + 1 < grid.v_points;
    const auto load = [&](const double* row) {
      if (has_next) prefetch_to_l2(row + at + stride);
      return __ldg(row + at);
    };
    double earlier[z_a_thread][earlier_arrays] = {};
    VLASTA_UNROLL
    for (int z = 0; z < z_a_thread; ++z) {
      if (stage.sources() > 0) points[z].own = load(own_rows[z_of(z)]);
      if (stage.reads_target()) points[z].target = load(target_rows[local_z + z]);
    }
    VLASTA_UNROLL
    for (int index = 0; index < earlier_arrays; ++index) {
      if (index == stage.stage.index || !stage.reads(index)) continue;
      VLASTA_UNROLL
      for (int z = 0; z < z_a_thread; ++z)
        earlier[z][index] = load(earlier_rows[index][local_z + z]);
    }
    VLASTA_UNROLL
    for (int z = 0; z < z_a_thread; ++z) {
      points[z].start =
          stage.stage.start(points[z].own, [&](int index) { return earlier[z][index]; });
    }
    double slopes[z_a_thread] = {};
    if (stage.parts.rate) {
      grid.differentiate(
          arrays.tables, first_z, [&](int z) { return __ldg(own_rows[z] + at); }, slopes);
    }
    const VelocityNode node = grid.node(arrays.tables, v, mu);
    VLASTA_UNROLL
    for (int z = 0; z < z_a_thread; ++z) {
      points[z].dz_own = slopes[z];
      const double result = points[z].result(stage, node);
      if (stage.writes_target() && first_z + z < grid.z_points)
        store_to_global(target_rows[local_z + z] + at, result);
      VLASTA_UNROLL
      for (int moment = 0; moment < Moments; ++moment)
        sums[z][moment] += moment_term(moment, result, points[z].j0, node);
    }
  }
  VLASTA_UNROLL
  for (int z = 0; z < z_a_thread; ++z) {
    VLASTA_UNROLL
    for (int moment = 0; moment < Moments; ++moment) {
      if (first_z + z >= grid.z_points) break;
      sums_of_mus[(own_mu * Moments + moment) * part + (first_z + z) * stride + column] =
          sums[z][moment];
    }
  }
}

}  // namespace

void run_stage(Cuda& device, const SlabStage& stage, const StageArrays& arrays) {
  const int z_points = stage.grid.z_points;
  const int moments = stage.parts.moments;
  const int warps = std::min(divide_up(z_points, z_a_thread), most_warps);
  const dim3 blocks(divide_up(stage.columns.size(), warp), divide_up(z_points, warps * z_a_thread),
                    stage.mus.size());
  const auto kernel = moments == 0   ? walk_velocities<0>
                      : moments == 1 ? walk_velocities<1>
                                     : walk_velocities<slab_moments>;
  double* sums_of_mus = device.scratch.data();
  // The compiler loads these pointers in pairs.
  const std::size_t row_bytes = round_up(z_points, 2) * sizeof(double*);
  kernel<<<blocks, dim3(warp, warps), row_bytes, device.stream>>>(stage, arrays, sums_of_mus);
  if (moments == 0) return;
  const std::size_t size = arrays.target.point_step * z_points * moments;
  std::vector<const double*> terms;
  for (int mu = 0; mu < stage.mus.size(); ++mu) terms.push_back(sums_of_mus + mu * size);
  add_in_order(device, terms, {}, {arrays.moments, size});
}

}  // namespace vlasta::inline codelets
