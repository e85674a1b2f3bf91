// The tables that say how a case uses the machine. None of them changes the physics.

#include <fmt/format.h>

#include <bit>

#include "runtime/policies.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {
namespace {

OrAuto<int> count_or_auto(const Setting& table, std::string_view key, int least, int most) {
  const std::optional<Setting> setting = table.unless_auto(key);
  if (!setting) return std::nullopt;
  return setting->small_integer(least, most);
}

OrAuto<int> power_of_two_or_auto(const Setting& table, std::string_view key, int least, int most) {
  const OrAuto<int> count = count_or_auto(table, key, least, most);
  if (count && !std::has_single_bit(static_cast<unsigned>(*count))) {
    table.required(key).expected(fmt::format("a power of two from {} to {}", least, most));
  }
  return count;
}

/// The index among `names`.
OrAuto<std::size_t> choice_or_auto(const Setting& table, std::string_view key, Names names) {
  names.emplace_back("auto");
  const std::size_t index = table.optional(key, "auto").choice(names);
  if (names[index] == "auto") return std::nullopt;
  return index;
}

}  // namespace

RuntimeConfig read_runtime(const Setting& table) {
  table.allow({"scheduler", "cpus", "gpus", "gpu_memory_mib", "exchange", "rank_grid"});
  RuntimeConfig runtime;
  const Names policies = policy_names();
  if (const auto policy = choice_or_auto(table, "scheduler", policies)) {
    runtime.scheduler = policies[*policy];
  }
  runtime.cpus = count_or_auto(table, "cpus", 0, limits::workers);
  runtime.gpus = count_or_auto(table, "gpus", 0, limits::workers);
  if (runtime.cpus == 0 && runtime.gpus == 0) {
    table.required("cpus").refuse("gpus is 0 too, which leaves no worker; raise one of the two");
  }
  runtime.gpu_memory_mib = count_or_auto(table, "gpu_memory_mib", 1, limits::memory_mib);
  if (const auto exchange = choice_or_auto(table, "exchange", {"halo", "transpose"})) {
    runtime.exchange = static_cast<Exchange>(*exchange);
  }
  if (const auto grid = table.unless_auto("rank_grid")) {
    runtime.rank_grid.emplace();
    for (const Setting& count : grid->entries(8))
      (*runtime.rank_grid)[count.name()] = count.small_integer(1, 1 << 20);
    grid->write_on_one_line();
    if (runtime.exchange == Exchange::transpose)
      grid->refuse(R"(a transpose has no grid of ranks; set this or runtime.exchange to "auto")");
  }
  return runtime;
}

GranularityConfig read_granularity(const Setting& table, bool has_batches) {
  Names keys{"space_blocks", "velocity_blocks", "fuse"};
  if (has_batches) keys.insert(keys.end(), {"batch", "pipeline"});
  table.allow(keys);
  GranularityConfig granularity{
      .space_blocks = count_or_auto(table, "space_blocks", 1, limits::group_points),
      .velocity_blocks = count_or_auto(table, "velocity_blocks", 1, limits::group_points),
      .fuse = table.optional("fuse", true).boolean()};
  if (!has_batches) return granularity;
  granularity.batch = count_or_auto(table, "batch", 1, limits::group_points);
  granularity.pipeline = table.optional("pipeline", true).boolean();
  if (granularity.batch && granularity.velocity_blocks) {
    // Both say how the batches are cut.
    table.keep_one_of("velocity_blocks", "batch");
    return read_granularity(table, has_batches);
  }
  return granularity;
}

KernelsConfig read_kernels(const Setting& table) {
  table.allow({"cpu_panel", "cpu_unroll", "cuda_threads", "cuda_march"});
  return {.cpu_panel = count_or_auto(table, "cpu_panel", 16, 4096),
          .cpu_unroll = power_of_two_or_auto(table, "cpu_unroll", 1, 4),
          .cuda_threads = power_of_two_or_auto(table, "cuda_threads", 64, 256),
          .cuda_march = count_or_auto(table, "cuda_march", 4, 4096)};
}

}  // namespace vlasta::inline config
