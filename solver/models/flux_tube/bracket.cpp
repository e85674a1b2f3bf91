#include "solver/models/flux_tube/bracket.hpp"

namespace vlasta::inline models::flux_tube {
namespace {

int chunk_of(const RunPlan& plan, const BracketShape& shape, int groups) {
  const double doubles = plan.gpu_memory_bytes / sizeof(double) / 32;
  return plan.gpu_workers == 0 ? 1 : PaddedSteps::chunk_for_gpu(shape, groups, doubles);
}

BracketShape potentials_alone(const TubeGrid& grid) {
  return {grid.plane, 0, grid.potentials, grid.precision};
}

/// A gyroaverage only slows a flow down, so that of the field itself is the fastest.
BatchShape flow_shape(const TubeGrid& grid, const Tiling& field, Range own_z) {
  return {{},
          field.column_shape(field.slow.points()),
          own_z,
          grid.z_points,
          grid.z_points,
          grid.ones.at()};
}

}  // namespace

Bracket::Bracket(const Context& context, const TubeCase& config, const Batches& batches,
                 const Tiling& field, Buffer& tables)
    : context_(context),
      batches_(batches),
      tables_(tables),
      is_pipelined_(config.granularity.pipeline),
      padded_x_(config.plane.padded_x),
      chunk_(chunk_of(context.plan, config.grid().bracket(), config.batch(context.plan))),
      kernel_(config.grid().bracket(), chunk_),
      flow_shape_(
          flow_shape(config.tables().grid, field,
                     even_part(config.grid().z_points, context.plan.ranks, context.rank()))),
      flow_chunk_(chunk_of(context.plan, potentials_alone(config.grid()),
                           divide_up(config.grid().z_points, context.plan.ranks))),
      flow_steps_(potentials_alone(config.grid()), flow_chunk_) {
  const RunPlan& plan = context.plan;
  const TubeGrid& grid = config.tables().grid;
  const Tiling& tiling = batches.tiling();
  for (const Species& species : config.plasma.species)
    highest_speed_ = std::max(highest_speed_, species.speed() * config.v_axis().max);
  for (int batch = batches.own().begin; batch < batches.own().end; ++batch) {
    const Range planes = tiling.slow.block(batch);
    shapes_.push_back({tiling.column_shape(planes.size()),
                       flow_shape_.field,
                       {planes.begin / grid.v_points, planes.end / grid.v_points},
                       grid.z_points,
                       grid.z_points / grid.table_points(),
                       grid.j0.at(),
                       grid.speeds_at});
  }
  const std::size_t group = PaddedSteps::group_size(grid.bracket());
  const std::size_t for_flow = flow_steps_.size(flow_chunk_);
  context.runtime.reserve_scratch(std::max(for_flow, CachedBracket::scratch_size(grid.bracket())),
                                  std::max(for_flow, plan.fuse ? chunk_ * group : 0));
  if (plan.fuse)
    context.runtime.reserve_spares(kernel_.steps().gradients_size(), BracketKernel::spares);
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
  runtime.submit(options, MultiplyBatch{step}, tables_, work);
  runtime.submit(options, BatchToWaves{step}, work);
  runtime.submit(options, TruncateBatch{step}, work, result);
}

void Bracket::find_fastest_flow(const Buffers& field, Buffer& record, std::size_t at) {
  context_.runtime.submit(context_.small_task("field"),
                          FindFastestFlow{flow_steps_, flow_shape_, highest_speed_, at}, field,
                          tables_, record);
}

}  // namespace vlasta::inline models::flux_tube
