#include "solver/models/pca_plan.hpp"

#include <algorithm>
#include <map>

#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

/// With up to this many workers, the bits of the results do not depend on their number.
constexpr int least_lanes = 16;
constexpr double most_gpu_panel_values = 1 << 25;

pca::AxisSubset subset_of(const std::vector<Axis>& axes, const PcaConfig& asked, bool features) {
  pca::AxisSubset subset;
  for (int count = 0, step = 1; const Axis& axis : axes) {
    if ((std::ranges::count(asked.features, axis.name) > 0) == features) {
      subset.points[count] = axis.points;
      subset.step[count++] = step;
    }
    step *= axis.points;
  }
  return subset;
}

pca::Side side_of(const Config& config, const SpeciesConfig& species, bool features) {
  return {subset_of(species.velocity_axes, config.pca, features),
          subset_of(config.space_axes, config.pca, features)};
}

/// The rows that a product over `side` holds: its parts, its sum and what other ranks send.
double rows_held(const pca::Side& side, int columns, int strips, int lanes, int ranks) {
  std::map<std::pair<int, int>, int> uses;
  double rows = side.size() * (ranks == 1 ? 1.0 : 1.0 + std::min(ranks, 9));
  for (int strip = 0; strip < std::min(strips, columns); ++strip) {
    const Range part =
        side.fast.indices_within(even_part(columns, std::min(strips, columns), strip));
    if (++uses[{part.begin, part.end}] <= lanes) rows += 1.0 * side.slow.size() * part.size();
  }
  return rows;
}

}  // namespace

PcaShape::PcaShape(const Config& config, const SpeciesConfig& species)
    : features(side_of(config, species, true)),
      samples(side_of(config, species, false)),
      size{features.size(), samples.size(), config.pca.kept_directions(features.size()),
           config.pca.fresh_directions(features.size())} {}

PcaWork::PcaWork(const Config& config, const RunPlan& plan)
    : lanes(std::max(least_lanes, plan.cpu_workers + plan.gpu_workers)),
      gpu_panel_values(static_cast<int>(std::clamp<double>(
          std::min(static_cast<double>(points_of(config)), plan.gpu_memory_bytes / 512),
          pca::cpu_panel_values, most_gpu_panel_values))) {}

std::size_t PcaWork::cpu_scratch(const PcaShape& shape) const {
  return std::max(shape.size.scratch_size(),
                  pca::MultiplyStrip::scratch_size(pca::cpu_panel_values));
}

std::size_t PcaWork::gpu_scratch(const PcaShape& shape) const {
  return std::max(shape.size.scratch_size(), pca::MultiplyStrip::scratch_size(gpu_panel_values));
}

void add_pca_costs(const Config& config, const RunPlan& plan, Costs& costs) {
  if (!config.pca.is_on()) return;
  const PcaWork work(config, plan);
  for (std::size_t index = 0; index < config.species.size(); ++index) {
    const PcaShape shape(config, config.species[index]);
    const pca::Dimensions& size = shape.size;
    const auto rows = [&](const pca::Side& side) {
      return rows_held(side, static_cast<int>(points_of(config.space_axes)),
                       plan.tilings[index].fast.blocks(), work.lanes, plan.ranks);
    };
    const double products = rows(shape.samples) * (size.probes() + size.trial()) +
                            rows(shape.features) * size.probes();
    const double frames = size.features * (2.0 + size.kept + size.trial());
    const double on_the_way_to_files =
        (1.0 * size.samples + size.features) * (size.kept + config.pca.components);
    costs.small_bytes += sizeof(double) * (products + frames + on_the_way_to_files);
    const auto bytes = [](std::size_t values) { return static_cast<double>(8 * values); };
    costs.cpu_scratch_bytes =
        std::max(costs.cpu_scratch_bytes, plan.cpu_workers * bytes(work.cpu_scratch(shape)));
    costs.gpu_scratch_bytes = std::max(costs.gpu_scratch_bytes, bytes(work.gpu_scratch(shape)));
  }
}

}  // namespace vlasta
