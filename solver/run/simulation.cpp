#include "solver/run/simulation.hpp"

#include <fmt/format.h>

#include "codelets/common/simd.hpp"

namespace vlasta::inline run {
namespace {

/// A trace with no last step stops after about this many tasks.
constexpr std::int64_t most_traced_tasks = 500'000;

/// All ranks must cut f alike, so they plan for the least that any has.
Resources agree(const World& world, Resources resources) {
  const auto least = [&]<class Number>(Number& value) {
    value = static_cast<Number>(-world.max(-static_cast<std::int64_t>(value)));
  };
  least(resources.cpus);
  least(resources.gpus);
  least(resources.shares_gpus);
  least(resources.memory_bytes);
  least(resources.gpu_memory_bytes);
  resources.address_space_bytes = std::min(resources.address_space_bytes, 0x1p62);
  least(resources.address_space_bytes);
  return resources;
}

}  // namespace

Choices choices_of(const Case& config, const PlannedRun& planned) {
  const auto& [plan, costs, needs_transpose] = planned;
  Choices choices;
  choices.title = config.title();
  choices.points = points_of(config);
  choices.cpu_workers = plan.cpu_workers;
  choices.gpu_workers = plan.gpu_workers;
  choices.scheduler = plan.policy;
  choices.exchange = plan.ranks == 1 ? "none" : (plan.uses_halos ? "halo" : "transpose");
  choices.needs_transpose = needs_transpose;
  choices.rank_grid = plan.rank_grid;
  choices.f_exceeds_gpu = plan.gpu_share.of_blocks_resident < 1;
  for (const Tiling& tiling : plan.tilings) {
    choices.space_blocks = std::max(choices.space_blocks, tiling.fast.blocks());
    choices.velocity_blocks = std::max(choices.velocity_blocks, tiling.slow.blocks());
  }
  choices.batch = config.batch(plan);
  choices.kernels = {plan.kernels.cpu_panel, plan.kernels.cpu_unroll, plan.kernels.cuda_threads,
                     plan.kernels.cuda_march};
  choices.host_bytes = planned.host_bytes();
  if (plan.gpu_workers > 0) {
    choices.gpu_bytes =
        std::min(plan.gpu_memory_bytes, costs.tile_bytes / plan.gpu_workers + costs.snapshot_bytes +
                                            costs.gpu_overhead_bytes());
  }
  choices.memory_traffic_bytes = costs.memory_traffic_bytes;
  choices.sent_bytes = costs.sent_bytes;
  choices.tasks = static_cast<int>(costs.tasks);
  return choices;
}

std::string describe_machine() {
  const Machine machine = detect_machine(true);
  std::string text =
      fmt::format("Runtime:  {}\nBuild:    {}, MPI, parallel HDF5\nSIMD:     {}\n",
                  describe_starpu(), built_with_cuda ? "CUDA" : "no CUDA", name_of(simd_level()));
  text += fmt::format("Workers:  {} CPU, {} GPU\nMemory:   {:.1f} GiB available\n",
                      machine.cpu_quota, machine.gpus.size(),
                      std::min(machine.memory_bytes, machine.address_space_bytes) / 0x1p30);
  for (const Gpu& gpu : machine.gpus) {
    text += fmt::format("GPU {}:    {}, {:.1f} GiB\n", gpu.id, gpu.name, gpu.free_bytes / 0x1p30);
  }
  return text;
}

Simulation::Simulation(const World& world, const Case& config, const PluginMakers& plugins,
                       bool traced)
    : config_(config),
      machine_(detect_machine(world, may_use_gpus(config), config.runtime.gpus)),
      planned_(plan_run(config, agree(world, resources_of(machine_, world.size())), plugins)),
      choices_(choices_of(config, planned_)),
      runtime_(world, worker_options(planned_.plan, machine_, traced)),
      model_(config.make(
          {{runtime_, planned_.plan},
           machine_.cpu_quota,
           traced ? divide_up<std::int64_t>(most_traced_tasks, choices_.tasks * world.size())
                  : 0})),
      plugins_(make_plugins(plugins, *model_)) {}

void Simulation::renew_model() {
  const ModelContext context = model_->context();
  model_.reset();
  model_ = config_.make(context);
}

void Simulation::prepare_snapshots() {
  if (planned_.plan.gpu_workers > 0 && model_->config().output.snapshot_every > 0 &&
      !model_->is_within_step())
    model_->post(FileKind::snapshot, [](const FilePart&, std::size_t) {});
}

void Simulation::stop_and_write_paje(const std::filesystem::path& file) {
  plugins_.clear();
  model_.reset();
  runtime_.stop_and_write_paje(file);
}

}  // namespace vlasta::inline run
