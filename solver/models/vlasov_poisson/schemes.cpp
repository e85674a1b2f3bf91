#include "solver/models/vlasov_poisson/schemes.hpp"

#include "solver/base/input_error.hpp"
#include "solver/models/vlasov_poisson/read_axes.hpp"
#include "solver/models/vlasov_poisson/soundness.hpp"
#include "solver/models/vlasov_poisson/substeps.hpp"

namespace vlasta::inline models::vlasov_poisson {
namespace {

IrregularGroup group_of(const VlasovConfig& config, std::span<const Axis> axes,
                        std::span<const Axis> item_axes) {
  IrregularGroup group;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    group.shapes[axis] = line_shape_of(axes[axis], config.walls);
  group.item_weights = relative_weights(item_axes);
  return group;
}

LineShape shape_between_walls(const VlasovConfig& config, const Axis& vx) {
  const Axis& x = config.space_axes[0];
  LineShape shape = line_shape_of(x, config.walls).value_or(LineShape{});
  // No splitting drifts for longer than a step at once.
  shape.longest_shift = vx.node(vx.points - 1) * config.time.dt / x.spacing() * (1 + 1e-9);
  return shape;
}

/// A fluid's substeps shift f by a small part of a cell, where a centred scheme would leave the
/// ripples of a shock undamped. Between walls a filter takes them out instead.
Interpolation drift_interpolation(const VlasovConfig& config, bool is_fluid) {
  const Interpolation asked = config.scheme.interpolation;
  if (!is_fluid || !config.space_axes[0].weights.empty()) return asked;
  if (asked == Interpolation::spline5) return Interpolation::lagrange7;
  return asked == Interpolation::spline3 || asked == Interpolation::hermite5
             ? Interpolation::lagrange5
             : asked;
}

/// A charge that appears at x draws this share of its image from the right wall.
double far_wall_share(const VlasovConfig& config, int node) {
  const auto& [left, right] = config.walls->sides;
  const Axis& x = config.space_axes[0];
  if (left.potential && right.potential) return (x.node(node) - x.min) / x.length();
  if (left.potential || right.potential) return right.potential ? 1 : 0;
  return left.reflects == right.reflects ? 0.5 : (left.reflects ? 1 : 0);
}

IrregularGroup drift_group(const VlasovConfig& config, std::size_t species, bool is_fluid) {
  const std::vector<Axis>& velocities = config.species[species].velocity_axes;
  IrregularGroup group = group_of(config, config.space_axes, velocities);
  if (!config.walls) return group;
  group.shapes[0].emplace(shape_between_walls(config, velocities[0])).damps =
      is_fluid || config.walls->any_absorbs();
  group.inflow = config.walls->inflows[species].values;
  group.reflection = {velocities[0].points, opposite_index_sum(velocities[0]).value_or(0)};
  return group;
}

}  // namespace

SweepScheme drift_scheme(const VlasovConfig& config, std::size_t species, bool is_fluid) {
  return {drift_interpolation(config, is_fluid), config.scheme.keeps_positive,
          drift_group(config, species, is_fluid)};
}

SweepScheme kick_scheme(const VlasovConfig& config, const SpeciesConfig& species) {
  const bool moves_all = config.is_magnetised() || !config.drive.empty();
  return {.interpolation = config.scheme.interpolation,
          .keeps_positive = config.scheme.keeps_positive,
          .irregular = group_of(config, species.velocity_axes, config.space_axes),
          .moved_axes = moves_all ? max_group_axes : static_cast<int>(config.space_axes.size()),
          .is_magnetised = config.is_magnetised()};
}

std::optional<Poisson::Walls> field_walls(const VlasovConfig& config) {
  if (!config.walls) return {};
  const auto wall = [&](int side) {
    return FieldWall{!config.walls->sides[side].potential, config.walls->sides[side].reflects};
  };
  Poisson::Walls walls{{wall(0), wall(1)}, sampled(config.walls->background, config.space_axes)};
  if (std::ranges::all_of(walls.background, [](double charge) { return charge == 0; }))
    walls.background.clear();
  return walls;
}

std::array<double, 2> potentials_at(const VlasovConfig& config, double time) {
  std::array<double, 2> values{};
  for (int side = 0; config.walls && side < 2; ++side) {
    try {
      if (const auto& potential = config.walls->sides[side].potential)
        sample_at(*potential, Sign::any, {}, time, {&values[side], 1});
    } catch (const InputError& error) {
      // Results have been written by now, so this is a failure of the run.
      throw std::runtime_error(error.what());
    }
  }
  return values;
}

std::optional<Poisson::Electrons> boltzmann_electrons(const VlasovConfig& config) {
  if (!config.field.boltzmann) return {};
  const auto [temperature, density] = *config.field.boltzmann;
  const double typical = config.walls ? density : charge_of(config, initial_densities(config));
  return Poisson::Electrons{temperature, density, typical > 0 ? typical : 1};
}

SourceTerms source_terms(const VlasovConfig& config, const SpeciesConfig& species) {
  SourceTerms terms{{},           std::vector<double>(points_of(species.velocity_axes)),
                    {},           species.charge,
                    species.mass, {}};
  if (species.source) {
    terms.rate = over_space(config, species.source->rate, Sign::any);
    terms.shape = sampled(species.source->velocity, species.velocity_axes);
  }
  if (species.sink) terms.sink = over_space(config, *species.sink, Sign::not_negative);
  for (int node = 0; config.walls && !config.field.boltzmann && node < config.space_axes[0].points;
       ++node)
    terms.far_wall_shares.push_back(far_wall_share(config, node));
  return terms;
}

TimeTable::Function over_space(const VlasovConfig& config, const Expression& expression,
                               Sign sign) {
  return {[&config, &expression, sign](double time, std::span<double> values) {
            sample_at(expression, sign, config.space_axes, time, values);
          },
          depends_on_time(expression)};
}

}  // namespace vlasta::inline models::vlasov_poisson
