#include "solver/run/rank_grids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/base/input_error.hpp"
#include "solver/base/text.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline run {
namespace {

/// Visits each way to give the axes `ranks` in all. An axis that is alone may get more than it can
/// use.
void deal_out(std::span<const RankAxis> axes, int ranks, RankCounts grid,
              const std::function<void(const RankCounts&)>& visit) {
  if (axes.empty()) return ranks == 1 ? visit(grid) : void();
  const RankAxis& axis = axes.front();
  const bool may_idle = axis.kind == RankAxis::slowest &&
                        std::ranges::all_of(grid, [](const auto& it) { return it.second == 1; });
  const int most = !axis.keeper.empty() ? 1 : (may_idle ? ranks : std::min(axis.parts, ranks));
  for (int count = 1; count <= most; ++count) {
    grid[axis.name] = count;
    if (ranks % count == 0 && (!axis.needs_equal_parts || axis.parts % count == 0))
      deal_out(axes.subspan(1), ranks / count, grid, visit);
  }
}

[[noreturn]] void refuse_grid(const Config& config, const std::string& reason) {
  throw InputError(fmt::format("{}: runtime.rank_grid: {}", config.file, reason));
}

RankCounts checked(const Config& config, std::span<const RankAxis> axes, int ranks) {
  if (axes.empty())
    refuse_grid(config, R"(this model shares out its work itself; set it to "auto")");
  Names names;
  for (const RankAxis& axis : axes) names.push_back(axis.name);
  std::int64_t product = 1;
  for (const auto& [name, count] : *config.runtime.rank_grid) {
    const auto axis = std::ranges::find(axes, name, &RankAxis::name);
    if (axis == axes.end())
      refuse_grid(config, fmt::format("there is no axis {}; use {}", format_key(name),
                                      fmt::join(names, ", ")));
    if (count > 1 && !axis->keeper.empty())
      refuse_grid(config, fmt::format("{} needs {} whole; leave it out", axis->keeper, name));
    if (count > axis->parts)
      refuse_grid(config, fmt::format("{} can be cut into at most {} parts", name, axis->parts));
    if (axis->needs_equal_parts && axis->parts % count != 0)
      refuse_grid(config,
                  fmt::format("the count along {} must divide its {} points", name, axis->parts));
    product = std::min<std::int64_t>(product * count, INT_MAX);
  }
  if (product != ranks) {
    refuse_grid(config, fmt::format(R"(it is for {}, but there {}; change it, or set it to "auto")",
                                    count_of(product, "rank"),
                                    ranks == 1 ? "is 1" : fmt::format("are {}", ranks)));
  }
  return *config.runtime.rank_grid;
}

}  // namespace

std::vector<RankCounts> rank_grids(const Case& config, int ranks, bool has_plugins) {
  std::vector<RankAxis> axes = config.rank_axes();
  for (RankAxis& axis : axes) {
    if (axis.kind != RankAxis::inner) continue;
    if (has_plugins) axis.keeper = config.pca.is_on() ? "the PCA" : "a plugin";
    if (!config.granularity.fuse) axis.keeper = "granularity.fuse = false";
  }
  if (config.runtime.rank_grid) return {checked(config, axes, ranks)};
  if (axes.empty()) return {{}};
  std::map<std::pair<int, int>, std::pair<double, RankCounts>> best;
  deal_out(axes, ranks, {}, [&](const RankCounts& grid) {
    std::pair groups_and_passes{1, 1};
    double surface = 0;
    for (const RankAxis& axis : axes) {
      const int count = grid.at(axis.name);
      if (axis.kind == RankAxis::independent) groups_and_passes.first *= count;
      if (axis.kind == RankAxis::inner && count > 1) ++groups_and_passes.second;
      if (axis.kind != RankAxis::independent)
        surface += std::min(count - 1, 2) * 1.0 * count / axis.parts;
    }
    const auto [known, is_new] = best.try_emplace(groups_and_passes, surface, grid);
    if (surface < known->second.first) known->second = {surface, grid};
  });
  if (best.empty() && config.runtime.exchange == Exchange::halo) {
    throw InputError(fmt::format(
        R"({}: runtime.exchange: "halo" cuts the velocities, and {} needs them whole; set it to "auto")",
        config.file, axes.back().keeper));
  }
  std::vector<RankCounts> grids;
  for (const auto& [kind, found] : best) grids.push_back(found.second);
  return grids;
}

std::set<int> busiest_ranks(const Case& config, const RunPlan& plan) {
  int groups = 1;
  int stride = 1;
  int middle = 0;
  for (const RankAxis& axis : config.rank_axes()) {
    const int count = plan.ranks_along(axis.name);
    if (axis.kind == RankAxis::independent) {
      groups *= count;
    } else {
      middle += count / 2 * std::exchange(stride, stride * count);
    }
  }
  if (plan.rank_grid.empty()) middle = plan.ranks / 2;
  std::set ranks{0, plan.ranks - 1};
  for (int group = 0; group < groups; group += divide_up(groups, 4))
    ranks.insert(group * (plan.ranks / groups) + middle);
  return ranks;
}

std::string describe_grid(const Case& config, const RankCounts& grid) {
  std::vector<std::string> parts;
  for (const RankAxis& axis : config.rank_axes()) {
    if (const auto count = grid.find(axis.name); count != grid.end() && count->second > 1)
      parts.push_back(fmt::format("{} along {}", count->second, axis.name));
  }
  return fmt::format("{}", fmt::join(parts, " x "));
}

}  // namespace vlasta::inline run
