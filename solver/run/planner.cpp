#include "solver/run/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "runtime/cost_model.hpp"
#include "solver/base/input_error.hpp"
#include "solver/base/text.hpp"
#include "solver/run/rank_grids.hpp"

namespace vlasta::inline run {
namespace {

constexpr double mebibyte = 1 << 20;
/// A step on fewer points is over on a few cores before a GPU has launched its kernels.
constexpr std::int64_t least_points_for_a_gpu = 1 << 18;
/// From here on, a policy places tasks among CPUs and a GPU as well as pinning them does.
constexpr std::int64_t least_points_for_a_policy = 1 << 27;
constexpr double bus_bytes_per_second = 30e9;
/// How much slower a link is than the memory of a rank.
constexpr double cpu_cost_of_sending = 8;
constexpr double gpu_cost_of_sending = 50;

/// glibc sets this much address space aside for each thread that allocates.
constexpr double heap_of_a_thread = 64 * mebibyte;

[[noreturn]] void refuse(const Config& config, std::string_view key, const std::string& reason) {
  throw InputError(fmt::format("{}: {}: {}", config.file, key, reason));
}

/// Only a policy that predicts times keeps long sweeps away from CPUs that would hold a GPU up.
bool predicts_times(const std::string& policy) {
  return policy.find("dm") != std::string::npos || policy.find("heft") != std::string::npos;
}

KernelShape choose_kernels(const Config& config) {
  const KernelShape usual;
  const KernelsConfig& asked = config.kernels;
  return {asked.cpu_panel.value_or(usual.cpu_panel), asked.cpu_unroll.value_or(usual.cpu_unroll),
          asked.cuda_threads.value_or(usual.cuda_threads),
          asked.cuda_march.value_or(usual.cuda_march)};
}

class Planner {
 public:
  Planner(const Case& config, const Resources& resources, const PluginMakers& plugins)
      : config_(config), plugins_(plugins), resources_(resources), asked_(config.runtime) {
    plan_.ranks = resources.ranks;
    plan_.fuse = config.granularity.fuse;
    plan_.kernels = choose_kernels(config);
  }

  PlannedRun plan() {
    count_workers();
    choose_exchange();
    if (plan_.gpu_workers == 0 || !(fit_on_gpus() || stream_through_gpus()) || !suits_codelets())
      use_cpus_alone();
    plan_.tiles_travel =
        plan_.gpu_workers > 0 && (plan_.tiles_travel || (plan_.ranks > 1 && !plan_.uses_halos) ||
                                  (plan_.cpu_workers > 0 && !plan_.gpu_share.is_fixed));
    if (config_.output.snapshot_every > 0) widen_staging();
    const PlannedRun planned{plan_, costs_, needs_transpose_};
    require_host_memory(planned.host_bytes());
    return planned;
  }

  /// After `plan`. Under `ulimit -v` even what is never touched counts.
  double address_space_needed(int cpu_workers) const {
    // MPI's thread, and one that fills f, whose heap the writer's takes over. More of those share
    // it when space is short.
    const int threads = cpu_workers + plan_.gpu_workers + (plan_.ranks > 1 ? 2 : 1);
    const int blas_callers = 1 + (config_.pca.is_on() ? cpu_workers + 1 : 0);
    // The tenth is for the copies that tables and files are made from.
    return 1.1 * (costs_.held_bytes() + cpu_workers * costs_.cpu_scratch_bytes) +
           threads * heap_of_a_thread + blas_callers * blas_buffer_bytes +
           (threads + resources_.cpus) * thread_stack_bytes() + 32 * mebibyte;
  }

 private:
  void count_workers() {
    plan_.gpu_workers = asked_.gpus.value_or(resources_.gpus);
    if (plan_.gpu_workers > resources_.gpus) {
      refuse(
          config_, "runtime.gpus",
          fmt::format("{} asked for, but {}; lower it, or set it to \"auto\"", plan_.gpu_workers,
                      !built_with_cuda       ? "this build has no CUDA, so there is no GPU"
                      : resources_.gpus == 0 ? "no GPU was found"
                                             : fmt::format("a rank has only {}", resources_.gpus)));
    }
    if (asked_.cpus == 0 && plan_.gpu_workers == 0) {
      refuse(config_, "runtime.cpus",
             "with no CPU worker and no GPU nothing can run; set it to \"auto\"");
    }
    // A GPU's driver thread keeps a core busy.
    plan_.cpu_workers =
        std::min(asked_.cpus.value_or(resources_.cpus - plan_.gpu_workers), max_cpu_workers);
    plan_.cpu_workers = std::max(plan_.cpu_workers, 0);
    plan_.gpu_memory_bytes = std::min(
        resources_.gpu_memory_bytes,
        asked_.gpu_memory_mib ? static_cast<double>(*asked_.gpu_memory_mib) * mebibyte : INFINITY);
    // Even a dry run makes tables over space, and over the velocities.
    double tables = static_cast<double>(points_of(config_.space_axes));
    for (const SpeciesGrid& species : config_.species_grids)
      tables += static_cast<double>(points_of(species.velocity_axes));
    require_host_memory(bytes_of(config_.precision) * static_cast<double>(points_of(config_)) /
                            plan_.ranks +
                        4 * sizeof(double) * tables);
  }

  /// A GPU goes on while a whole snapshot waits to be written, if there is room for one. CPUs share
  /// their memory's speed with the writer, and only need to keep it fed.
  void widen_staging() {
    const double all = 8.0 * static_cast<double>(points_of(config_)) / plan_.ranks;
    const double on_gpu = 0.95 * plan_.gpu_memory_bytes - costs_.gpu_overhead_bytes() -
                          costs_.tile_bytes - costs_.snapshot_bytes;
    const double on_host = std::min(resources_.memory_bytes, resources_.address_space_bytes / 2) -
                           PlannedRun{plan_, costs_}.host_bytes();
    plan_.staging_bytes =
        std::min(on_host / 2, plan_.gpu_workers > 0 ? std::min(1.1 * all, on_gpu) : all / 16);
    cut_into(blocks_);
  }

  void require_host_memory(double bytes) const {
    if (bytes <= resources_.memory_bytes) return;
    refuse(config_, "grid",
           fmt::format("not enough memory: a rank needs {} and has {}; use fewer points or tiles, "
                       "or more hosts",
                       format_bytes(bytes), format_bytes(resources_.memory_bytes)));
  }

  void choose_exchange() {
    const std::optional<Exchange> only = config_.only_exchange();
    if (only && asked_.exchange.value_or(*only) != *only) {
      refuse(config_, "runtime.exchange",
             fmt::format("this model and scheme take only \"{}\"; set it to \"auto\"",
                         only == Exchange::halo ? "halo" : "transpose"));
    }
    const std::optional<Exchange> exchange = only ? only : asked_.exchange;
    if (plan_.ranks == 1 && !asked_.rank_grid) return;
    std::vector<std::optional<RankCounts>> ways;  // Empty for a transpose.
    if (only != Exchange::transpose) {
      const bool has_plugins = std::ranges::any_of(
          plugins_, [&](const PluginMaker& it) { return it.is_wanted(config_); });
      std::ranges::copy(rank_grids(config_, plan_.ranks, has_plugins), std::back_inserter(ways));
    }
    if (plan_.ranks == 1) return;
    needs_transpose_ = ways.empty();
    if (exchange == Exchange::transpose) ways.clear();
    if (exchange != Exchange::halo && !asked_.rank_grid && plan_.ranks <= max_blocks)
      ways.emplace_back();
    if (ways.empty()) {
      refuse(
          config_, "runtime.exchange",
          exchange == Exchange::transpose && !only
              ? fmt::format("\"transpose\" takes up to {} ranks; use \"halo\"", max_blocks)
              : fmt::format("this case needs \"transpose\", which takes up to {} ranks; use fewer",
                            max_blocks));
    }
    const auto take = [&](const std::optional<RankCounts>& way) {
      plan_.uses_halos = way.has_value();
      plan_.rank_grid = way.value_or(RankCounts{});
    };
    std::vector<double> burdens(ways.size());
    for (std::size_t index = 0; ways.size() > 1 && index < ways.size(); ++index) {
      take(ways[index]);
      burdens[index] = burden();
    }
    take(ways[std::ranges::min_element(burdens) - burdens.begin()]);
  }

  /// What the busiest rank sends and sweeps in a step, in bytes of memory traffic.
  double burden() {
    try {
      const Costs costs = cut_into(1);
      return costs.memory_traffic_bytes +
             costs.sent_bytes * (plan_.gpu_workers > 0 ? gpu_cost_of_sending : cpu_cost_of_sending);
    } catch (const InputError&) {
      return INFINITY;
    }
  }

  /// Codelets with no CUDA variant keep a run on the CPUs, unless it asks for GPUs.
  bool suits_codelets() {
    if (!costs_.needs_cpu) return true;
    plan_.cpu_workers = std::max(plan_.cpu_workers, 1);
    return asked_.gpus.has_value();
  }

  void use_cpus_alone() {
    plan_.gpu_workers = 0;
    plan_.has_spare_tiles = false;
    plan_.cpu_workers = std::min(asked_.cpus.value_or(resources_.cpus), max_cpu_workers);
    plan_.policy = asked_.scheduler.value_or("lws");
    plan_.gpu_share = {};
    plan_.small_tasks = Place::anywhere;
    cut_into(0);
  }

  Costs cut_into(int blocks) {
    const GranularityConfig& asked = config_.granularity;
    blocks_ = blocks;
    plan_.tilings = config_.tilings(plan_, {asked.space_blocks, asked.velocity_blocks, blocks});
    const double room = std::min(resources_.memory_bytes, resources_.address_space_bytes);
    try {
      return costs_ = costs_of(config_, plugins_, plan_, busiest_ranks(config_, plan_), 2 * room);
    } catch (const std::bad_alloc&) {
      refuse(config_, "grid",
             fmt::format("not enough memory: a rank needs far more than the {} that {}; use fewer "
                         "points or tiles, or more hosts",
                         format_bytes(room),
                         room < resources_.memory_bytes ? "ulimit -v leaves it" : "it has"));
    }
  }

  /// The coarsest tiles that leave room for the spares.
  bool fit_on_gpus() {
    const int gpus = plan_.gpu_workers;
    plan_.has_spare_tiles = plan_.fuse;
    // Blocks let messages overlap sweeps. On a shared GPU, another rank's sweeps do that.
    const int fewest = gpus > 1 || (plan_.ranks > 1 && !resources_.shares_gpus) ? 4 * gpus : 1;
    const int cpus = plan_.cpu_workers;
    if (!asked_.cpus && !(asked_.scheduler && predicts_times(*asked_.scheduler)))
      plan_.cpu_workers = 0;
    for (int blocks = fewest; blocks <= 16 * gpus; blocks *= 2) {
      const Costs costs = cut_into(blocks);
      // With several GPUs, a tile is on two of them while it travels.
      const double held = costs.tile_bytes * (gpus > 1 ? 2.0 / gpus : 1) + costs.snapshot_bytes;
      if (held + costs.gpu_overhead_bytes() > 0.97 * plan_.gpu_memory_bytes) continue;
      plan_.gpu_share.is_fixed =
          !asked_.scheduler &&
          (plan_.cpu_workers == 0 || points_of(config_) < least_points_for_a_policy);
      if (plan_.gpu_share.is_fixed) plan_.small_tasks = Place::gpu;
      plan_.policy = asked_.scheduler.value_or(
          gpus > 1 || plan_.cpu_workers > 0 ? "dmdas" : (plan_.ranks > 1 ? "prio" : "eager"));
      return true;
    }
    plan_.cpu_workers = cpus;
    return false;
  }

  /// Tiles fine enough that those passing through leave most of the memory to those that stay.
  bool stream_through_gpus() {
    constexpr double tasks_in_flight = 4;
    plan_.has_spare_tiles = false;
    plan_.tiles_travel = true;
    const auto room = [&](const Costs& costs) {
      return 0.97 * plan_.gpu_memory_bytes - costs.gpu_overhead_bytes();
    };
    int blocks = 32;
    Costs costs = cut_into(blocks);
    while (tasks_in_flight * costs.largest_task_bytes > room(costs) && blocks < max_blocks) {
      costs = cut_into(blocks *= 2);
    }
    if (2 * costs.largest_task_bytes > room(costs)) {
      if (!asked_.gpus && !asked_.gpu_memory_mib && asked_.cpus != 0) return false;
      refuse(config_, "runtime.gpu_memory_mib",
             fmt::format(
                 "not enough memory on the GPU: two tasks need {} and it has {}; raise the "
                 "cap, or set runtime.gpus = 0",
                 format_bytes((2 * costs.largest_task_bytes + costs.gpu_overhead_bytes()) / 0.97),
                 format_bytes(plan_.gpu_memory_bytes)));
    }
    const double resident =
        std::clamp(plan_.gpu_workers * (room(costs) - tasks_in_flight * costs.largest_task_bytes) /
                       costs.tile_bytes,
                   0.0, 1.0);
    plan_.gpu_share = balance(resident, blocks);
    plan_.gpu_share.is_fixed = !asked_.scheduler;
    plan_.policy = asked_.scheduler.value_or(plan_.gpu_workers > 1 ? "dmdas" : "prio");
    return true;
  }

  /// The GPU's time is that of the tiles it fetches, and the CPUs' that of their rounds of sweeps.
  GpuShare balance(double resident, int blocks) const {
    const auto seconds_a_byte = [&](int gpu_blocks) {
      const double share = 1.0 * gpu_blocks / blocks;
      const double fetching =
          (share - std::min(share * share, resident)) / (bus_bytes_per_second * plan_.gpu_workers);
      const int rounds =
          gpu_blocks == blocks ? 0 : divide_up(blocks - gpu_blocks, plan_.cpu_workers);
      const double sweeping = 2.0 * rounds / blocks / CostModel::nominal_cpu_bytes_per_second;
      // They overlap only in part.
      return std::max(fetching, sweeping) + 0.1 * std::min(fetching, sweeping);
    };
    int best = blocks;
    for (int gpu_blocks = blocks - 1; plan_.cpu_workers > 0 && gpu_blocks > 0; --gpu_blocks) {
      if (seconds_a_byte(gpu_blocks) < seconds_a_byte(best)) best = gpu_blocks;
    }
    GpuShare share;
    share.of_blocks = 1.0 * best / blocks;
    share.of_blocks_resident =
        std::min(share.of_blocks, std::floor(std::sqrt(resident) * blocks) / blocks);
    return share;
  }

  const Case& config_;
  const PluginMakers& plugins_;
  const Resources& resources_;
  const RuntimeConfig& asked_;
  RunPlan plan_;
  bool needs_transpose_ = false;
  int blocks_ = 0;  ///< Of the latest cut,
  Costs costs_;     ///< and what it costs.
};

}  // namespace

Resources resources_of(const Machine& machine, int ranks) {
  Resources resources{ranks, machine.cpu_quota, static_cast<int>(machine.gpus.size()),
                      machine.memory_bytes};
  resources.address_space_bytes = machine.address_space_bytes;
  for (const Gpu& gpu : machine.gpus) {
    resources.shares_gpus = gpu.sharers > 1;
    // The rest is for the context, the kernels' code and cuFFT.
    const double usable = 0.95 * gpu.free_bytes;
    resources.gpu_memory_bytes =
        &gpu == machine.gpus.data() ? usable : std::min(usable, resources.gpu_memory_bytes);
  }
  return resources;
}

WorkerOptions worker_options(const RunPlan& plan, const Machine& machine, bool traced) {
  WorkerOptions options{plan.policy, plan.cpu_workers, machine.cpus, machine.gpus, traced};
  options.prefetches = !plan.gpu_share.is_fixed || plan.gpu_share.of_blocks_resident >= 1;
  options.has_lone_gpu = plan.ranks == 1 && plan.gpu_workers == 1 && plan.cpu_workers == 0 &&
                         plan.gpu_share.of_blocks_resident >= 1;
  options.sends_between_gpus = plan.uses_halos && plan.gpu_workers == 1 && !plan.tiles_travel;
  // The density then passes the halos, and a kick starts on the first that arrive.
  options.keeps_links_clear = plan.uses_halos;
  options.gpus.resize(plan.gpu_workers);
  for (Gpu& gpu : options.gpus) gpu.free_bytes = plan.gpu_memory_bytes;
  return options;
}

bool may_use_gpus(const Config& config) {
  const RuntimeConfig& asked = config.runtime;
  if (asked.gpus) return *asked.gpus > 0;
  return asked.cpus == 0 || asked.gpu_memory_mib || points_of(config) >= least_points_for_a_gpu;
}

PlannedRun plan_run(const Case& config, const Resources& resources, const PluginMakers& plugins) {
  // Planning itself may call the BLAS.
  if (resources.address_space_bytes < 1.25 * blas_buffer_bytes) {
    refuse(config, "grid",
           fmt::format("not enough memory: ulimit -v leaves a rank only {}; raise that limit",
                       format_bytes(resources.address_space_bytes)));
  }
  for (Resources used = resources;; --used.cpus) {
    Planner planner(config, used, plugins);
    PlannedRun planned = planner.plan();
    const RunPlan& plan = planned.plan;
    const double needed = planner.address_space_needed(plan.cpu_workers);
    if (needed <= resources.address_space_bytes) return planned;
    const bool fewer_may_fit =
        plan.cpu_workers > 1 && planner.address_space_needed(1) <= resources.address_space_bytes;
    if (!config.runtime.cpus && plan.cpu_workers > 1) continue;
    refuse(config, fewer_may_fit ? "runtime.cpus" : "grid",
           fmt::format("not enough memory: a rank needs {} of address space, with runtime.cpus = "
                       "{}, and ulimit -v leaves it {}; raise that limit, or use "
                       "fewer {}",
                       format_bytes(needed), plan.cpu_workers,
                       format_bytes(resources.address_space_bytes),
                       fewer_may_fit ? "workers" : "points, tiles or workers"));
  }
}

}  // namespace vlasta::inline run
