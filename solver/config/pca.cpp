#include <fmt/format.h>

#include <algorithm>

#include "runtime/range.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/pca_moments.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {
namespace {

constexpr int usual_components = 16;
constexpr double usual_moment_weight = 4;
constexpr int spare_directions = 8;

Names names_of(const std::vector<Axis>& axes) {
  Names names;
  for (const Axis& axis : axes) names.push_back(axis.name);
  return names;
}

Names read_features(const std::optional<Setting>& list, const Config& config) {
  if (!list) return names_of(config.species_grids[0].velocity_axes);
  const Names names = names_of(phase_axes(config, config.species_grids[0]));
  Names features;
  for (const Setting& item : list->items(2 * names.size())) {
    const std::string& name = names[item.choice(names)];
    if (std::ranges::count(features, name) > 0)
      item.refuse("this axis is listed twice; remove one");
    features.push_back(name);
  }
  if (features.empty()) list->expected("at least one of " + listed(names));
  return features;
}

struct Counts {
  std::int64_t features = 1;
  std::int64_t samples = 1;
};

Counts count(const Names& features, const std::vector<Axis>& axes) {
  Counts counts;
  for (const Axis& axis : axes)
    (std::ranges::count(features, axis.name) > 0 ? counts.features : counts.samples) *= axis.points;
  return counts;
}

void check_limits(const Setting& table, const PcaConfig& pca, Counts counts, std::int64_t steps) {
  const int kept = pca.kept_directions(counts.features);
  const std::int64_t most = limits::pca_matrix / (kept + pca.fresh_directions(counts.features) + 1);
  if (std::max(counts.features, counts.samples) > most) {
    table.required("features")
        .refuse(fmt::format("these make {} features and {} samples a time, and {} components allow "
                            "{} of each; name other axes, or lower pca.components",
                            counts.features, counts.samples, pca.components, most));
  }
  const std::int64_t times = limits::pca_history / ((counts.samples + kept + 8) * (kept + 16));
  if (pca.times_until(steps) > times) {
    table.required("every").refuse(
        fmt::format("this run would store {} times, and the most for its size is {}; raise "
                    "pca.every, or shorten the run",
                    pca.times_until(steps), times));
  }
}

void read_moments(const Setting& table, const Config& config, PcaConfig& pca) {
  pca.moment_weight = table.optional("moment_weight", usual_moment_weight).positive_real();
  const Setting list = table.optional("moments", Value::Array{});
  const std::vector<Axis>& velocities = config.species_grids[0].velocity_axes;
  for (const Setting& item : list.items(limits::pca_moments))
    pca.moments.push_back(item.expression(velocities));
  if (pca.moments.empty() || !pca.is_on()) return;
  for (const Axis& axis : velocities) {
    if (std::ranges::count(pca.features, axis.name) == 0)
      list.refuse("moments need every velocity axis among pca.features; add " + axis.name);
  }
  for (const SpeciesGrid& species : config.species_grids)
    moment_weights(pca, species.velocity_axes);
}

}  // namespace

// Products are quickest with multiples of eight columns.
int PcaConfig::kept_directions(std::int64_t feature_count) const {
  return static_cast<int>(std::min<std::int64_t>(
      feature_count,
      round_up(components + std::min(components / 4, spare_directions) + spare_directions, 8)));
}

int PcaConfig::fresh_directions(std::int64_t feature_count) const {
  return static_cast<int>(std::min<std::int64_t>(feature_count - kept_directions(feature_count),
                                                 round_up(components + spare_directions, 8)));
}

PcaConfig read_pca(const Setting& table, const Config& config) {
  if (config.species_grids.empty() || config.species_grids[0].velocity_axes.empty())
    table.refuse("PCA is for kinetic models, and this one has no velocity axis; remove the table");
  table.allow(
      {"every", "first_step", "features", "components", "moments", "moment_weight", "precision"});
  PcaConfig pca;
  pca.every = table.optional("every", 10).integer(0, limits::steps);
  pca.first_step = table.optional("first_step", 0).integer(0, limits::steps);
  pca.features = read_features(table.unless_auto("features"), config);

  std::vector<Counts> counts;
  for (const SpeciesGrid& species : config.species_grids)
    counts.push_back(count(pca.features, phase_axes(config, species)));
  const std::int64_t fewest = std::ranges::min(counts, {}, &Counts::features).features;
  const Setting components =
      table.optional("components", std::min<std::int64_t>(usual_components, fewest));
  const std::int64_t asked = components.integer(1, limits::steps);
  if (asked > fewest) {
    components.refuse(
        fmt::format("{} components are more than the {} features of {}; lower it, or add an axis "
                    "to pca.features",
                    asked, fewest, listed(pca.features)));
  }
  pca.components = components.small_integer(1, limits::pca_components);
  for (const Counts of_species : counts) {
    if (pca.is_on()) check_limits(table, pca, of_species, config.time.steps);
  }
  read_moments(table, config, pca);
  const std::optional<Setting> precision = table.unless_auto("precision");
  pca.precision = precision ? static_cast<Precision>(precision->choice({"float64", "float32"}))
                            : config.precision;
  return pca;
}

}  // namespace vlasta::inline config
