#include "solver/models/simulation.hpp"

#include <fmt/format.h>

#include "codelets/common/simd.hpp"
#include "solver/models/costs.hpp"
#include "solver/models/grids.hpp"
#include "solver/models/model_kind.hpp"

namespace vlasta {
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
  least(resources.memory_bytes);
  least(resources.gpu_memory_bytes);
  resources.address_space_bytes = std::min(resources.address_space_bytes, 0x1p62);
  least(resources.address_space_bytes);
  return resources;
}

Choices choices_of(const Config& config, const RunPlan& plan) {
  const Costs costs = costs_of(config, plan);
  Choices choices;
  choices.title = kind_of(config).title(config);
  choices.points = points_of(config);
  choices.cpu_workers = plan.cpu_workers;
  choices.gpu_workers = plan.gpu_workers;
  choices.scheduler = plan.policy;
  choices.exchange = plan.ranks == 1 ? "none" : (plan.uses_halos() ? "halo" : "transpose");
  choices.f_exceeds_gpu = plan.gpu_share.of_blocks_resident < 1;
  for (const Tiling& tiling : plan.tilings) {
    choices.space_blocks = std::max(choices.space_blocks, tiling.fast.blocks());
    choices.velocity_blocks = std::max(choices.velocity_blocks, tiling.slow.blocks());
  }
  choices.batch = kind_of(config).batch(config, plan);
  choices.kernels = {plan.kernels.cpu_panel, plan.kernels.cpu_unroll, plan.kernels.cuda_threads,
                     plan.kernels.cuda_march};
  choices.host_bytes = costs.host_bytes();
  if (plan.gpu_workers > 0) {
    choices.gpu_bytes =
        std::min(plan.gpu_memory_bytes, costs.tile_bytes / plan.gpu_workers + costs.snapshot_bytes +
                                            costs.gpu_overhead_bytes());
  }
  choices.memory_traffic_bytes = costs.memory_traffic_bytes;
  choices.sent_bytes = costs.sent_bytes;
  choices.tasks = costs.tasks;
  return choices;
}

}  // namespace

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

Choices predict(const Config& config, int ranks) {
  const Machine host = detect_machine(may_use_gpus(config));
  // More ranks than cores must mean several hosts like this one.
  const int on_host = std::min(ranks, host.cpu_quota);
  return choices_of(config, plan_run(config, resources_of(host.share(0, on_host), ranks)));
}

struct Simulation::Parts {
  Parts(const World& world, Config asked, bool traced)
      : config(std::move(asked)),
        machine(detect_machine(world, may_use_gpus(config))),
        plan(plan_run(config, agree(world, resources_of(machine, world.size())))),
        choices(choices_of(config, plan)),
        runtime(world, worker_options(plan, machine, traced)),
        model(kind_of(config).make(
            {runtime, plan, config, machine.cpu_quota,
             traced ? divide_up<std::int64_t>(most_traced_tasks, choices.tasks * plan.ranks)
                    : 0})) {}

  Config config;
  Machine machine;
  RunPlan plan;
  Choices choices;
  Runtime runtime;
  std::unique_ptr<TaskModel> model;
};

Simulation::Simulation(const World& world, const Config& config, bool traced)
    : parts_(std::make_unique<Parts>(world, config, traced)) {}

Simulation::~Simulation() = default;

Model& Simulation::model() { return *parts_->model; }

TaskModel& Simulation::task_model() { return *parts_->model; }

ModelContext Simulation::context() { return {parts_->runtime, parts_->plan, parts_->config}; }

const Choices& Simulation::choices() const { return parts_->choices; }

Activity Simulation::activity() const { return parts_->runtime.activity(); }

Trace Simulation::collect_trace() { return parts_->runtime.collect_trace(); }

void Simulation::stop_and_write_paje(const std::filesystem::path& file) {
  parts_->model.reset();
  parts_->runtime.stop_and_write_paje(file);
}

}  // namespace vlasta
