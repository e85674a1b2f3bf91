#include "solver/models/pca_plan.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

/// With up to this many workers, the bits of the results do not depend on their number.
constexpr int least_cpu_tasks = 16;
constexpr int few_directions = 16;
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

/// The rows that a product over `side` holds: its parts, its sum and what other ranks send. A model
/// is taken to show even blocks of columns, each in as many strips as its tiling has to repeat.
double rows_held(const pca::Side& side, const Config& config, const RunPlan& plan, int species) {
  const Tiling& tiling = plan.tilings[species];
  const auto columns = static_cast<int>(points_of(config.space_axes));
  const auto rows = static_cast<int>(points_of(config.species[species].velocity_axes));
  const int blocks = std::min(tiling.fast.blocks(), columns);
  const int layers = divide_up(rows, tiling.slow.points());
  const PcaWork work(config, plan);
  std::map<std::array<int, 3>, int> uses;
  double held = side.size() * (plan.ranks == 1 ? 1.0 : 1.0 + std::min(plan.ranks, 9));
  for (int strip = 0; strip < layers * blocks; ++strip) {
    const pca::Side part = side.within(even_part(rows, layers, strip / blocks),
                                       even_part(columns, blocks, strip % blocks));
    if (++uses[{part.slow_part.begin, part.fast_part.begin, part.fast_part.end}] <=
        work.lanes(part))
      held += part.size();
  }
  return held;
}

}  // namespace

PcaShape::PcaShape(const Config& config, const SpeciesConfig& species)
    : features(side_of(config, species, true)),
      samples(side_of(config, species, false)),
      wide{features.size(), samples.size(), config.pca.kept_directions(features.size()),
           config.pca.fresh_directions(features.size())},
      moments(static_cast<int>(config.pca.moments.size())) {}

pca::Dimensions PcaShape::narrow() const {
  return {wide.features, wide.samples, wide.kept, std::min(wide.fresh, few_directions)};
}

std::size_t PcaShape::scratch_size() const {
  return std::max(wide.scratch_size(),
                  std::size_t{1} * moments * features.fast.size() * wide.trial());
}

PcaWork::PcaWork(const Config& config, const RunPlan& plan)
    : tasks_at_once(plan.gpu_workers +
                    (plan.cpu_workers > 0 ? std::max(least_cpu_tasks, plan.cpu_workers) : 0)),
      gpu_panel_values(static_cast<int>(std::clamp<double>(
          std::min(static_cast<double>(points_of(config)), plan.gpu_memory_bytes / 512),
          pca::cpu_panel_values, most_gpu_panel_values))) {}

int PcaWork::lanes(const pca::Side& members) const {
  return static_cast<int>(divide_up<std::int64_t>(std::int64_t{tasks_at_once} * members.size(),
                                                  members.slow.size() * members.fast.size()));
}

std::size_t PcaWork::cpu_scratch(const PcaShape& shape) const {
  return std::max(shape.scratch_size(), pca::MultiplyStrip::scratch_size(pca::cpu_panel_values));
}

std::size_t PcaWork::gpu_scratch(const PcaShape& shape) const {
  return std::max(shape.scratch_size(), pca::MultiplyStrip::scratch_size(gpu_panel_values));
}

void add_pca_costs(const Config& config, const RunPlan& plan, Costs& costs) {
  if (!config.pca.is_on()) return;
  const PcaWork work(config, plan);
  for (int index = 0; index < std::ssize(config.species); ++index) {
    const PcaShape shape(config, config.species[index]);
    const auto rows = [&](const pca::Side& side) { return rows_held(side, config, plan, index); };
    const pca::Dimensions& wide = shape.wide;
    // The settled frame, a record of the history, and the results on their way to the file.
    double values = (1.0 * wide.samples + wide.features) * (wide.kept + 2 * config.pca.components);
    if (shape.moments > 0) values += rows(shape.places()) * shape.moments;
    for (const pca::Dimensions& size : {wide, shape.narrow()}) {
      values += rows(shape.samples) * (size.probes() + size.trial()) +
                rows(shape.features) * size.probes() +
                (shape.moments > 0 ? 2 : 1) * size.features * (size.trial() + 1.0);
    }
    costs.small_bytes += sizeof(double) * values;
    const auto bytes = [](std::size_t size) { return static_cast<double>(8 * size); };
    costs.cpu_scratch_bytes =
        std::max(costs.cpu_scratch_bytes, plan.cpu_workers * bytes(work.cpu_scratch(shape)));
    costs.gpu_scratch_bytes = std::max(costs.gpu_scratch_bytes, bytes(work.gpu_scratch(shape)));
  }
}

}  // namespace vlasta
