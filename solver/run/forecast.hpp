#pragma once

#include "solver/run/simulation.hpp"

namespace vlasta::inline run {

/// Where a run is to go. What is left out is as on this host. Rates are in GB/s.
struct Cluster {
  int ranks = 1;
  std::optional<int> ranks_per_host = {};
  std::optional<int> gpus_per_host = {};
  double gpu_memory_gib = 80;
  std::optional<double> sweep_rate = {};  ///< The memory traffic that one rank's tasks get through.
  std::optional<double> host_link_rate = {};  ///< From one rank to the others of its host.
  double network_rate = 25;                   ///< From one host to the others.
};

struct Forecast {
  Choices choices;
  Cluster cluster;        ///< With nothing left out.
  double seconds = 0;     ///< Of a step.
  double efficiency = 1;  ///< The time on one rank, over that of all ranks together.
};

/// What a run of `config` would choose, and how fast it would be. Starts and allocates nothing.
/// Throws InputError where the run would.
Forecast forecast(const Case& config, Cluster cluster, const PluginMakers& plugins = {});

}  // namespace vlasta::inline run
