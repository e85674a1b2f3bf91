#include <optional>

#include "codelets/collision/segments.cuh"
#include "codelets/collision/whole_lines.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int most_integral_chunks = 16;
constexpr int most_threads = most_block_warps * warp;
constexpr int usual_threads = 128;
/// Adjacent items must fill whole sectors of memory.
constexpr int least_lanes = 4;
/// A few rounds of all that a GPU holds, and few enough that each block's tables serve many lines.
constexpr int wanted_blocks = 960;
/// Any GPU's blocks hold lines of this length.
constexpr int longest_in_any_block = 512;

enum class Stage { integrate, sample, bgk, dougherty };

/// What passes between the kernels of two or three dimensions, as arrays over the items.
struct Shared {
  double* integrals = nullptr;  ///< For each chunk of lines.
  int chunks = 0;
  double* factors[max_group_axes] = {};
};

template <Stage Does, class Real>
__device__ void collide_group(Segment<Real>& team, const Collision& collision, int axis, int batch,
                              const Shared& shared) {
  const auto at = [&](double* arrays, std::int64_t index) -> double& {
    return arrays[index * batch + team.item];
  };
  typename Segment<Real>::Array f;
  double integrals[fluid_integrals] = {};
  if (Does == Stage::integrate || (Does != Stage::sample && collision.dimensions == 1))
    integrate_lines(team, collision, team.lines, f, integrals);
  VLASTA_UNROLL
  for (int index = 0; index < fluid_integrals; ++index) {
    if (Does != Stage::integrate) {
      for (int chunk = 0; chunk < shared.chunks; ++chunk)
        integrals[index] += at(shared.integrals, chunk * fluid_integrals + index);
    } else if (team.first_node == 0 && team.holds(0)) {
      at(shared.integrals, blockIdx.y * fluid_integrals + index) = integrals[index];
    }
  }

  const Fluid<double> fluid(collision, axis, integrals, collision.frequency[team.item]);
  if constexpr (Does == Stage::sample) {
    sample_maxwellian(team, fluid, f);
    team.each([&](int node) {
      if (team.holds(node)) at(shared.factors[axis], team.first_node + node) = f[node];
    });
  } else if constexpr (Does == Stage::bgk) {
    relax_bgk(team, collision, fluid, team.lines, f,
              [&](int other, int node) { return at(shared.factors[other], node); });
  } else if constexpr (Does == Stage::dougherty) {
    relax_dougherty(team, collision, fluid, team.lines, f);
  }
}

template <class Real, Stage Does>
__global__ void __launch_bounds__(most_threads, Does == Stage::dougherty ? 1 : 2)
    collide_segments(const __grid_constant__ Collision collision,
                     const __grid_constant__ StripOf<Real> strip,
                     const __grid_constant__ Split split, const __grid_constant__ Shared shared) {
  extern __shared__ __align__(16) double memory[];
  Segment<Real> team(collision, strip, split, memory);
  for (int group = static_cast<int>(blockIdx.x) / split.blocks; group < split.groups;
       group += split.clusters) {
    team.turn_to(group);
    collide_group<Does>(team, collision, split.axis, strip.batch, shared);
  }
}

/// One item a thread, for lines that no cluster of blocks can hold.
template <class Real>
struct ThreadPanel {
  using Value = double;
  struct Array {
    double* first;
    std::int64_t step;
    __device__ double& operator[](int node) const { return first[node * step]; }
  };
  struct Line {
    const ThreadPanel& panel;
    int first_point;
    int stride;

    __device__ Real& at(int node) const {
      return panel.strip.at(first_point + node * stride)[panel.item];
    }
    __device__ double read(int node) const { return at(node); }
    __device__ void write(int node, double value) const { at(node) = static_cast<Real>(value); }
  };

  const StripOf<Real>& strip;
  int item;
  Array arrays;
  int array_size;

  __device__ Array array(int slot) const { return {&arrays[slot * array_size], arrays.step}; }
  __device__ Line line(const CollisionAxis& axis, int index) const {
    return {*this, axis.first_point_of(index), axis.stride};
  }
};

template <class Real>
__global__ void collide_items(const __grid_constant__ Collision collision,
                              const __grid_constant__ StripOf<Real> strip, double* arrays) {
  const int threads = static_cast<int>(gridDim.x * blockDim.x);
  const int thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  for (int item = thread; item < strip.batch; item += threads) {
    collide_panel(
        ThreadPanel<Real>{strip, item, {arrays + thread, threads}, collision.longest_axis()},
        collision, collision.frequency[item]);
  }
}

int warps_for_items(const Collision& collision, int batch) {
  return std::clamp((1 << 16) / collision.longest_axis(), 1, divide_up(batch, warp));
}

struct Capacity {
  int blocks = 1;  ///< In a cluster.
  std::size_t shared_bytes = shared_memory_limit();

  Capacity() {
    cudaFuncAttributes kernel{};
    check(cudaFuncGetAttributes(&kernel, collide_segments<double, Stage::bgk>));
    if (kernel.ptxVersion >= 90 && gpu_attribute(cudaDevAttrClusterLaunch) != 0)
      blocks = most_cluster_blocks;
  }
};

/// Empty if the lines are too long.
std::optional<Split> split_lines(int points, int lines, int batch, int most_chunks) {
  static const Capacity capacity;
  const int segments = divide_up(points, segment_nodes);
  const auto lanes_within = [&](int threads) {
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(threads / segments)));
  };
  Split split;
  split.lanes = std::max(std::min(lanes_within(usual_threads), most_lanes),
                         std::min(lanes_within(capacity.blocks * most_threads), least_lanes));
  if (split.lanes == 0) return {};
  const int threads = split.lanes * segments;
  // Small blocks overlap best, but one large one is quicker than a cluster.
  split.blocks =
      threads <= most_threads ? 1 : std::min(divide_up(threads, usual_threads), capacity.blocks);
  split.threads = round_up(divide_up(threads, split.blocks), warp);
  if (split.shared_bytes() > capacity.shared_bytes) return {};
  split.groups = divide_up(batch, split.lanes);
  split.clusters = std::min(split.groups, wanted_blocks / split.blocks);
  // Preparing for the lines of a chunk costs about as much as two of them.
  split.chunks = std::clamp(std::min(wanted_blocks / split.groups, lines / 4), 1, most_chunks);
  return split;
}

template <Stage Does, class Real>
void launch(const Cuda& device, const Collision& collision, const StripOf<Real>& strip,
            const Split& split, const Shared& shared) {
  allow_shared_memory(collide_segments<Real, Does>, split.shared_bytes());
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {static_cast<unsigned>(split.blocks), 1, 1};
  const cudaLaunchConfig_t shape{dim3(split.clusters * split.blocks, split.chunks),
                                 dim3(split.threads),
                                 split.shared_bytes(),
                                 device.stream,
                                 &cluster,
                                 split.blocks > 1 ? 1U : 0U};
  check(cudaLaunchKernelEx(&shape, collide_segments<Real, Does>, collision, strip, split, shared));
}

}  // namespace

template <class Real>
void collide(Cuda& device, const Collision& collision, const StripOf<Real>& strip) {
  Scratch scratch(device.scratch);
  if (!split_lines(collision.longest_axis(), 1, strip.batch, 1)) {
    collide_items<<<warps_for_items(collision, strip.batch), warp, 0, device.stream>>>(
        collision, strip, scratch.left().data());
    return;
  }
  const auto split = [&](int axis, int most_chunks = 4096) {
    Split result =
        *split_lines(collision.axes[axis].points, collision.lines(axis), strip.batch, most_chunks);
    result.axis = axis;
    return result;
  };
  const std::size_t batch = strip.batch;
  Shared shared;
  if (collision.dimensions > 1) {
    const Split first = split(0, most_integral_chunks);
    shared = {scratch.take(batch * fluid_integrals * first.chunks), first.chunks};
    launch<Stage::integrate>(device, collision, strip, first, shared);
  }
  for (int axis = collision.dimensions - 1; axis >= 0; --axis) {
    if (collision.kind == CollisionOperator::dougherty) {
      launch<Stage::dougherty>(device, collision, strip, split(axis), shared);
    } else if (axis > 0) {
      shared.factors[axis] = scratch.take(batch * collision.axes[axis].points);
      launch<Stage::sample>(device, collision, strip, split(axis, 1), shared);
    } else {
      launch<Stage::bgk>(device, collision, strip, split(axis), shared);
    }
  }
}

template void collide(Cuda&, const Collision&, const StripOf<double>&);
template void collide(Cuda&, const Collision&, const StripOf<float>&);

void load_collision_kernels(Cuda& /*device*/, Precision precision) {
  with_precision(precision, [&]<class Real>() {
    for (const auto kernel :
         {collide_segments<Real, Stage::integrate>, collide_segments<Real, Stage::sample>,
          collide_segments<Real, Stage::bgk>, collide_segments<Real, Stage::dougherty>}) {
      cudaFuncAttributes ignored{};
      check(cudaFuncGetAttributes(&ignored, kernel));
    }
  });
}

std::size_t cuda_collision_scratch(const Collision& collision, int batch) {
  const std::size_t of_an_item = collision.dimensions == 1
                                     ? 0
                                     : fluid_integrals * most_integral_chunks +
                                           collision.axes[1].points + collision.axes[2].points;
  const std::size_t of_a_thread = collision.longest_axis() > longest_in_any_block
                                      ? std::size_t{whole_line_arrays} * collision.longest_axis()
                                      : 0;
  return std::max(of_an_item * batch + max_group_axes * Scratch::slack,
                  of_a_thread * warp * warps_for_items(collision, batch));
}

}  // namespace vlasta::inline codelets
