#include "solver/models/general_axes.hpp"

#include <algorithm>
#include <utility>

#include "codelets/general/knots.hpp"
#include "solver/config/general_axes.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

GeneralGroup group_of(const Config& config, std::span<const Axis> axes,
                      std::span<const Axis> item_axes) {
  GeneralGroup group;
  if (config.model != ModelName::vlasov_poisson) return group;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    group.shapes[axis] = line_shape_of(axes[axis], config.walls);
  group.item_weights = relative_weights(item_axes);
  return group;
}

LineShape shape_between_walls(const Config& config, const Axis& vx) {
  const Axis& x = config.space_axes[0];
  LineShape shape = line_shape_of(x, config.walls).value_or(LineShape{});
  // No splitting drifts for longer than a step at once.
  shape.longest_shift = vx.node(vx.points - 1) * config.time.dt / x.spacing() * (1 + 1e-9);
  return shape;
}

}  // namespace

std::vector<double> relative_weights(std::span<const Axis> axes) {
  if (std::ranges::all_of(axes, [](const Axis& axis) { return axis.weights.empty(); })) return {};
  std::vector<double> weights = volumes_of(axes);
  const double cell = cell_volume(axes);
  for (double& weight : weights) weight /= cell;
  return weights;
}

GeneralGroup general_drift(const Config& config, std::size_t species, bool is_fluid) {
  const std::vector<Axis>& velocities = config.species[species].velocity_axes;
  GeneralGroup group = group_of(config, config.space_axes, velocities);
  if (!config.walls) return group;
  group.shapes[0].emplace(shape_between_walls(config, velocities[0])).damps =
      is_fluid || config.walls->any_absorbs();
  group.inflow = config.walls->inflows[species].values;
  group.reflection = {velocities[0].points, opposite_index_sum(velocities[0]).value_or(0)};
  return group;
}

GeneralGroup general_kick(const Config& config, const SpeciesConfig& species) {
  return group_of(config, species.velocity_axes, config.space_axes);
}

void count_walls(Ledger& ledger, const Config& config, const RunPlan& plan, int rank,
                 std::size_t species, int drifts) {
  if (!config.walls) return;
  const Tiling& tiling = plan.tilings[species];
  const int columns = tiling.slow.blocks_of(rank).size();
  const bool has_mirrors = config.walls->any_reflects();
  Costs& costs = ledger.costs();
  if (!plan.fuse) {
    const bool skips_spline = has_mirrors && bands_of(config.scheme.interpolation) > 0;
    costs.tasks += skips_spline ? 0 : drifts * columns;
  }
  if (!has_mirrors) return;
  const Knots knots(config.scheme.interpolation,
                    shape_between_walls(config, config.species[species].velocity_axes[0]));
  GeneralAxis axis{.points = knots.points(), .kept = knots.kept(), .closures = {}, .spline = {}};
  for (const int side : {0, 1})
    axis.ends[side] = config.walls->sides[side].reflects ? LineEnd::mirror : LineEnd::absorbing;
  const double bytes = bytes_of(tiling.precision) * ledger.own_points(tiling) *
                       static_cast<double>(EdgeLayout(axis, 1).at(1, 0)) / axis.kept.size();
  // Other ranks hold the opposite velocities if they cut vx.
  const bool travels = plan.ranks > 1 && config.space_axes.size() == 1;
  costs.small_bytes += (travels ? 2 : 1) * bytes;
  costs.sent_bytes += travels ? drifts * bytes : 0;
  costs.memory_traffic_bytes += drifts * 3 * bytes;
  costs.tasks += drifts * columns;
}

bool has_general_x(const Config& config) { return !config.space_axes[0].weights.empty(); }

GeneralBox general_box(const Config& config) {
  const Axis& x = config.space_axes[0];
  GeneralBox box{box_of(config.space_axes), x.length(), {}, x.weights, {}, {}};
  for (int node = 0; node < x.points; ++node) box.nodes.push_back(x.node(node) - x.min);
  if (!config.walls) return box;
  const auto wall = [&](int side) {
    const std::optional<double>& potential = config.walls->sides[side].potential;
    return FieldWall{!potential, potential.value_or(0), config.walls->sides[side].reflects};
  };
  box.walls = {wall(0), wall(1)};
  box.background = sampled(config.walls->background, config.space_axes);
  if (std::ranges::all_of(box.background, [](double charge) { return charge == 0; }))
    box.background.clear();
  return box;
}

}  // namespace vlasta
