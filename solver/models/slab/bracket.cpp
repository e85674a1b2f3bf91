#include "solver/models/slab/bracket.hpp"

#include <algorithm>

namespace vlasta {
namespace {

std::vector<BatchShape> shapes_of(const SlabGrid& grid, const SlabShare& share) {
  std::vector<BatchShape> shapes;
  for (int batch = share.batches.begin; batch < share.batches.end; ++batch) {
    const Range planes = share.tiling.slow.block(batch);
    shapes.push_back({share.column_shape(planes.size()),
                      {planes.begin / grid.v_points, planes.end / grid.v_points},
                      grid.z_points});
  }
  return shapes;
}

/// The z at which this rank looks for the fastest flow.
Range flow_planes(const SlabGrid& grid, const SlabShare& share) {
  return even_part(grid.z_points, share.plan.ranks, share.rank);
}

}  // namespace

BracketRoom::BracketRoom(const SlabGrid& grid, const SlabShare& share) {
  const RunPlan& plan = share.plan;
  const WavePlane& plane = grid.plane;
  const int widest = share.tiling.slow.widest() / grid.v_points;
  const auto chunk_of = [&](int velocities, int groups) {
    const double values = plan.gpu_memory_bytes / sizeof(double) / 32;
    return plan.gpu_workers == 0 ? 1
                                 : PaddedSteps::chunk_for_gpu(plane, velocities, groups, values);
  };
  chunk = chunk_of(grid.v_points, widest);
  flow_chunk = chunk_of(0, divide_up(grid.z_points, plan.ranks));
  const std::size_t group = PaddedSteps::group_size(plane, grid.v_points);
  const std::size_t for_flow = flow_chunk * PaddedSteps::group_size(plane, 0);
  cpu_scratch = std::max(for_flow, CachedBracket::scratch_size(plane));
  cuda_scratch = std::max(for_flow, plan.fuse ? chunk * group : 0);
  spare = plan.fuse ? chunk * PaddedSteps::gradients_size(plane, grid.v_points) : 0;
  work_spaces =
      plan.fuse ? 0 : std::min(share.batches.size(), plan.cpu_workers + plan.gpu_workers + 1);
  work_space = round_up(widest, chunk) * group;
}

Bracket::Bracket(Runtime& runtime, const SlabGrid& grid, const SlabShare& share, Buffer& tables,
                 bool is_pipelined)
    : runtime_(runtime),
      share_(share),
      tables_(tables),
      is_pipelined_(is_pipelined),
      room_(grid, share),
      shapes_(shapes_of(grid, share)),
      kernel_(grid.plane, grid.v_points, room_.chunk),
      // A gyroaverage only slows a flow down, so that of φ itself is the fastest.
      flow_shape_{share.column_shape(grid.z_points), flow_planes(grid, share), grid.z_points,
                  static_cast<std::size_t>(grid.j0_at(grid.mu_points))},
      flow_steps_(grid.plane, 0, room_.flow_chunk) {
  runtime.reserve_scratch(room_.cpu_scratch, room_.cuda_scratch);
  if (room_.spare > 0) runtime.reserve_spares(room_.spare, BracketKernel::spares);
  if constexpr (built_with_cuda) {
    runtime.on_each_gpu([&](Cuda& device) {
      kernel_.steps().plan(device);
      flow_steps_.plan(device);
      if (room_.spare > 0) kernel_.clear_spares(device);
    });
  }
  for (int space = 0; space < room_.work_spaces; ++space) {
    work_spaces_.emplace_back(std::make_shared<HostMemory>(room_.work_space), 0, room_.work_space,
                              room_.work_space);
  }
}

void Bracket::submit(WaveArrays& arrays, int array, const Buffers& field) {
  const auto barrier = [&] {
    if (!is_pipelined_) runtime_.wait();
  };
  // The order of submission binds nothing: each batch is a chain that waits for its own tiles only.
  barrier();
  const std::vector<Buffers> columns = arrays.fetch_columns(array);
  barrier();
  for (int batch = share_.batches.begin; batch < share_.batches.end; ++batch)
    submit_batch(batch, field, columns[batch], arrays.column_to_write(array + 1, batch));
  barrier();
  arrays.return_columns(array + 1);
  barrier();
}

void Bracket::submit_batch(int batch, const Buffers& field, const Buffers& g,
                           const Buffers& result) {
  const int own = batch - share_.batches.begin;
  const TaskOptions options = share_.batch_options(batch);
  if (share_.plan.fuse)
    return runtime_.submit(options, TakeBracket{kernel_, shapes_[own]}, field, tables_, g, result);
  const BracketStep step{kernel_.steps(), shapes_[own]};
  Buffer& work = work_spaces_[own % work_spaces_.size()];
  runtime_.submit(options, PadBatch{step}, field, tables_, g, work);
  runtime_.submit(options, BatchToPoints{step}, work);
  runtime_.submit(options, MultiplyBatch{step}, work);
  runtime_.submit(options, BatchToWaves{step}, work);
  runtime_.submit(options, TruncateBatch{step}, work, result);
}

std::size_t Bracket::flow_size(const SlabGrid& grid, const SlabShare& share) {
  return std::size_t{1} * flow_planes(grid, share).size() * grid.plane.padded_x;
}

void Bracket::find_fastest_flow(const Buffers& field, Buffer& record, std::size_t at) {
  runtime_.submit({"field", -1, 2, share_.plan.small_tasks},
                  FindFastestFlow{flow_steps_, flow_shape_, at}, field, tables_, record);
}

}  // namespace vlasta
