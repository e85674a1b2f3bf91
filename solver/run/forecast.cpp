#include "solver/run/forecast.hpp"

#include "runtime/cost_model.hpp"

namespace vlasta::inline run {
namespace {

/// As measured on an H100 with cubic splines.
constexpr double gpu_sweep_rate = 2200;
/// PCIe 5. NVLink is several times as fast.
constexpr double gpu_link_rate = 50;
constexpr double gpu_seconds_a_task = 10e-6;
/// For a sum to go one level up a tree of ranks and back.
constexpr double seconds_a_level = 300e-6;
/// The part of a step's sweeps behind which messages hide, as measured over TCP.
constexpr double hiding_share = 0.35;

Resources resources_in(Cluster& cluster, const Case& config) {
  const bool is_elsewhere = cluster.ranks_per_host || cluster.gpus_per_host;
  Machine host = detect_machine(may_use_gpus(config) && !cluster.gpus_per_host);
  if (cluster.gpus_per_host) {
    host.gpus.clear();
    for (int id = 0; id < *cluster.gpus_per_host; ++id)
      host.gpus.push_back({id, "", cluster.gpu_memory_gib * 0x1p30});
  }
  // More ranks than cores must mean several hosts.
  const int usual = cluster.gpus_per_host > 0 ? *cluster.gpus_per_host : host.cpu_quota;
  cluster.ranks_per_host = std::min(cluster.ranks, cluster.ranks_per_host.value_or(usual));
  cluster.gpus_per_host = static_cast<int>(host.gpus.size());
  Resources resources = resources_of(host.share(0, *cluster.ranks_per_host), cluster.ranks);
  if (is_elsewhere) resources.memory_bytes = resources.address_space_bytes = INFINITY;
  return resources;
}

double sweeping_seconds(const PlannedRun& run, const Cluster& cluster) {
  return run.costs.memory_traffic_bytes / (1e9 * *cluster.sweep_rate) +
         (run.plan.gpu_workers > 0 ? run.costs.tasks * gpu_seconds_a_task : 0);
}

/// Those of the host in the middle: of its busiest rank to the others there, and of all to the
/// rest.
std::pair<double, double> sending_seconds(const Case& config, const PluginMakers& plugins,
                                          const RunPlan& plan, const Cluster& cluster) {
  const int first = plan.ranks / 2 / *cluster.ranks_per_host * *cluster.ranks_per_host;
  const Range host = Range{first, first + *cluster.ranks_per_host}.overlap({0, plan.ranks});
  double most_within = 0;
  double beyond = 0;
  for (int rank = host.begin; rank < host.end; ++rank) {
    double within = 0;
    for (const auto& [to, bytes] : costs_of(config, plugins, plan, {rank}, INFINITY).sent_to)
      (host.contains(to) ? within : beyond) += bytes;
    most_within = std::max(within, most_within);
  }
  return {most_within / (1e9 * *cluster.host_link_rate), beyond / (1e9 * cluster.network_rate)};
}

}  // namespace

Forecast forecast(const Case& config, Cluster cluster, const PluginMakers& plugins) {
  Resources resources = resources_in(cluster, config);
  const PlannedRun run = plan_run(config, resources, plugins);
  const RunPlan& plan = run.plan;
  const bool on_gpus = plan.gpu_workers > 0;
  const int sharers = on_gpus ? divide_up(*cluster.ranks_per_host, *cluster.gpus_per_host) : 1;
  cluster.sweep_rate = cluster.sweep_rate.value_or(
      on_gpus ? gpu_sweep_rate * plan.gpu_workers / sharers
              : 1e-9 * CostModel::nominal_cpu_bytes_per_second * plan.cpu_workers);
  cluster.host_link_rate =
      cluster.host_link_rate.value_or(on_gpus ? gpu_link_rate : *cluster.sweep_rate / 2);
  double sweeping = sweeping_seconds(run, cluster);
  if (plan.ranks == 1) return {choices_of(config, run), cluster, sweeping};

  const auto [within, beyond] = sending_seconds(config, plugins, plan, cluster);
  // CPUs copy the messages of their host themselves.
  if (!on_gpus) sweeping += within;
  const double sending = on_gpus ? std::max(within, beyond) : beyond;
  const double hidden = hiding_share * sweeping;
  const double seconds = sweeping + std::max(sending - hidden, 0.0) +
                         seconds_a_level * std::ceil(std::log2(plan.ranks) / 3);

  RunPlan alone = plan;
  alone.ranks = 1;
  alone.uses_halos = false;
  alone.rank_grid = {};
  alone.tilings = config.tilings(alone, {{}, {}, 1});
  const double on_one =
      sweeping_seconds({alone, costs_of(config, plugins, alone, {0}, INFINITY)}, cluster);
  return {choices_of(config, run), cluster, seconds, on_one / (plan.ranks * seconds)};
}

}  // namespace vlasta::inline run
