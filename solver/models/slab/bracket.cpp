#include "solver/models/slab/bracket.hpp"

namespace vlasta::inline models::slab {
namespace {

int chunk_of(const RunPlan& plan, const WavePlane& plane, int velocities, int groups) {
  const double values = plan.gpu_memory_bytes / sizeof(double) / 32;
  return plan.gpu_workers == 0 ? 1 : PaddedSteps::chunk_for_gpu(plane, velocities, groups, values);
}

}  // namespace

Bracket::Bracket(const Context& context, const SlabGrid& grid, const Batches& batches,
                 Buffer& tables, bool is_pipelined)
    : context_(context),
      batches_(batches),
      tables_(tables),
      is_pipelined_(is_pipelined),
      padded_x_(grid.plane.padded_x),
      chunk_(chunk_of(context.plan, grid.plane, grid.v_points,
                      batches.tiling().slow.widest() / grid.v_points)),
      kernel_(grid.plane, grid.v_points, chunk_),
      // A gyroaverage only slows a flow down, so that of φ itself is the fastest. Ranks share out
      // z.
      flow_shape_{batches.tiling().column_shape(grid.z_points),
                  even_part(grid.z_points, context.plan.ranks, context.rank()), grid.z_points,
                  static_cast<std::size_t>(grid.j0_at(grid.mu_points))},
      flow_chunk_(
          chunk_of(context.plan, grid.plane, 0, divide_up(grid.z_points, context.plan.ranks))),
      flow_steps_(grid.plane, 0, flow_chunk_) {
  const RunPlan& plan = context.plan;
  const Tiling& tiling = batches.tiling();
  for (int batch = batches.own().begin; batch < batches.own().end; ++batch) {
    const Range planes = tiling.slow.block(batch);
    shapes_.push_back({tiling.column_shape(planes.size()),
                       {planes.begin / grid.v_points, planes.end / grid.v_points},
                       grid.z_points});
  }
  const std::size_t group = PaddedSteps::group_size(grid.plane, grid.v_points);
  const std::size_t for_flow = flow_chunk_ * PaddedSteps::group_size(grid.plane, 0);
  context.runtime.reserve_scratch(std::max(for_flow, CachedBracket::scratch_size(grid.plane)),
                                  std::max(for_flow, plan.fuse ? chunk_ * group : 0));
  if (plan.fuse) {
    context.runtime.reserve_spares(chunk_ * PaddedSteps::gradients_size(grid.plane, grid.v_points),
                                   BracketKernel::spares);
  }
  if constexpr (built_with_cuda) {
    context.runtime.on_each_gpu([&](Cuda& device) {
      kernel_.steps().plan(device);
      flow_steps_.plan(device);
      if (plan.fuse) kernel_.clear_spares(device);
    });
  }
  const std::size_t size = round_up(tiling.slow.widest() / grid.v_points, chunk_) * group;
  const int chains = std::min(batches.own().size(), plan.cpu_workers + plan.gpu_workers + 1);
  while (!plan.fuse && std::ssize(work_spaces_) < chains)
    work_spaces_.emplace_back(std::make_shared<HostMemory>(size), 0, size, size);
}

void Bracket::submit(const DistributedArray& g, const Buffers& field,
                     const DistributedArray& result) {
  const auto barrier = [&] {
    if (!is_pipelined_) context_.runtime.wait();
  };
  // The order of submission binds nothing: each batch is a chain that waits for its own tiles only.
  barrier();
  const DistributedArray from = batches_.fetch(g);
  const DistributedArray to = batches_.to_write(result);
  barrier();
  for (int batch = batches_.own().begin; batch < batches_.own().end; ++batch)
    submit_batch(batch - batches_.own().begin, from.column_options(batch), field,
                 from.column(batch), to.column(batch));
  barrier();
  batches_.hand_back(result);
  barrier();
}

void Bracket::submit_batch(int batch, const TaskOptions& options, const Buffers& field,
                           const Buffers& g, const Buffers& result) {
  Runtime& runtime = context_.runtime;
  if (context_.plan.fuse)
    return runtime.submit(options, TakeBracket{kernel_, shapes_[batch]}, field, tables_, g, result);
  const BracketStep step{kernel_.steps(), shapes_[batch]};
  Buffer& work = work_spaces_[batch % work_spaces_.size()];
  runtime.submit(options, PadBatch{step}, field, tables_, g, work);
  runtime.submit(options, BatchToPoints{step}, work);
  runtime.submit(options, MultiplyBatch{step}, work);
  runtime.submit(options, BatchToWaves{step}, work);
  runtime.submit(options, TruncateBatch{step}, work, result);
}

void Bracket::find_fastest_flow(const Buffers& field, Buffer& record, std::size_t at) {
  context_.runtime.submit(context_.small_task("field"),
                          FindFastestFlow{flow_steps_, flow_shape_, at}, field, tables_, record);
}

}  // namespace vlasta::inline models::slab
