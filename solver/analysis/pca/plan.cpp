#include "solver/analysis/pca/plan.hpp"

#include <algorithm>

namespace vlasta::inline analysis {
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

pca::Side side_of(const Config& config, const SpeciesGrid& species, bool features) {
  return {subset_of(species.velocity_axes, config.pca, features),
          subset_of(config.space_axes, config.pca, features)};
}

}  // namespace

PcaShape::PcaShape(const Config& config, const SpeciesGrid& species)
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

}  // namespace vlasta::inline analysis
