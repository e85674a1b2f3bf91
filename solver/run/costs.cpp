#include "solver/run/costs.hpp"

namespace vlasta::inline run {
namespace {

Costs rehearse(const Case& config, const PluginMakers& makers, const RunPlan& plan, int rank,
               double most_bytes) {
  DryRun dry_run(most_bytes);
  const World world(rank, plan.ranks);
  Runtime runtime(world);
  const std::unique_ptr<TaskModel> model = config.make({{runtime, plan}});
  const Plugins plugins = make_plugins(makers, *model);
  model->start();
  Usage& usage = dry_run.usage;
  usage.tasks = usage.sent_bytes = usage.memory_traffic_bytes = 0;
  usage.sent_to.clear();
  model->advance();
  const Usage step = usage;

  const OutputConfig& output = config.output;
  for (const auto& [every, kind] : {std::pair{output.snapshot_every, FileKind::snapshot},
                                    {output.moments_every, FileKind::moments},
                                    {output.slices_every, FileKind::slices}}) {
    if (every > 0) model->post(kind, [](const FilePart&, std::size_t) {});
  }
  for (const auto& plugin : plugins) plugin->rehearse();
  Costs costs{usage, usage.tile_bytes - step.tile_bytes};
  for (const auto of_step : {&Usage::tile_bytes, &Usage::largest_task_bytes,
                             &Usage::memory_traffic_bytes, &Usage::sent_bytes, &Usage::tasks})
    costs.*of_step = step.*of_step;
  costs.sent_to = step.sent_to;
  return costs;
}

}  // namespace

Costs costs_of(const Case& config, const PluginMakers& plugins, const RunPlan& plan,
               const std::set<int>& ranks, double most_bytes) {
  Costs most;
  for (const int rank : ranks) {
    const Costs costs = rehearse(config, plugins, plan, rank, most_bytes);
    for (const auto cost : {&Usage::host_bytes, &Usage::tile_bytes, &Usage::small_bytes,
                            &Usage::buffers, &Usage::largest_task_bytes, &Usage::spare_bytes,
                            &Usage::cpu_scratch_bytes, &Usage::gpu_scratch_bytes,
                            &Usage::memory_traffic_bytes, &Usage::sent_bytes, &Usage::tasks}) {
      most.*cost = std::max(most.*cost, costs.*cost);
    }
    most.snapshot_bytes = std::max(most.snapshot_bytes, costs.snapshot_bytes);
    for (const auto& [to, bytes] : costs.sent_to)
      most.sent_to[to] = std::max(most.sent_to[to], bytes);
    most.needs_cpu = most.needs_cpu || costs.needs_cpu;
  }
  most.outbox_bytes = plan.uses_halos && !plan.tiles_travel ? most.sent_bytes : 0;
  return most;
}

}  // namespace vlasta::inline run
