#include "solver/models/grids.hpp"

#include <numbers>
#include <utility>

#include "codelets/sweep/plan.hpp"

namespace vlasta {

std::vector<int> extents_of(std::span<const Axis> axes) {
  std::vector<int> extents;
  for (const Axis& axis : axes) extents.push_back(axis.points);
  return extents;
}

std::int64_t points_of(const Config& config) {
  std::int64_t velocities = 0;
  for (const SpeciesConfig& species : config.species)
    velocities += points_of(species.velocity_axes);
  return velocities * points_of(config.space_axes);
}

double cell_volume(std::span<const Axis> axes) {
  double volume = 1;
  for (const Axis& axis : axes) volume *= axis.spacing();
  return volume;
}

std::vector<SweptAxis> swept_axes(std::span<const Axis> axes) {
  std::vector<SweptAxis> swept;
  for (const Axis& axis : axes) {
    SweptAxis& added =
        swept.emplace_back(whole_axis(axis.points, axis.boundary == Boundary::periodic));
    if (axis.boundary == Boundary::wall) added.spills_low = added.spills_high = false;
  }
  return swept;
}

PeriodicBox box_of(std::span<const Axis> axes) {
  PeriodicBox box;
  for (const Axis& axis : axes) {
    box.points[box.dimensions] = axis.points;
    box.lowest_wavenumber[box.dimensions++] = 2 * std::numbers::pi / axis.length();
  }
  return box;
}

Scales drift_scales(std::span<const Axis> space_axes, double dt) {
  Scales scales{};
  for (std::size_t axis = 0; axis < space_axes.size(); ++axis)
    scales[axis] = -dt / space_axes[axis].spacing();
  return scales;
}

Scales kick_scales(const SpeciesConfig& species, double dt) {
  return drift_scales(species.velocity_axes, species.charge / species.mass * dt);
}

std::vector<double> sampled(const Expression& expression, std::span<const Axis> axes) {
  std::vector<double> values(points_of(axes));
  expression.sample(axes, 0, values);
  return values;
}

ArrayLayout phase_layout(const Config& config, const SpeciesConfig& species) {
  return {species.name + "/f", "distribution function", coordinates_of(species.velocity_axes),
          coordinates_of(config.space_axes), config.scheme.precision};
}

std::vector<Coordinate> coordinates_of(std::span<const Axis> axes) {
  std::vector<Coordinate> coordinates;
  for (const Axis& axis : axes) {
    coordinates.insert(coordinates.begin(), {axis.name, coordinate_arrays({&axis, 1})});
  }
  return coordinates;
}

std::vector<double> coordinate_arrays(std::span<const Axis> axes) {
  const std::int64_t points = points_of(axes);
  std::vector<double> arrays;
  arrays.reserve(axes.size() * points);
  std::int64_t stride = 1;
  for (const Axis& axis : axes) {
    for (std::int64_t point = 0; point < points; ++point) {
      arrays.push_back(axis.node(static_cast<int>(point / stride % axis.points)));
    }
    stride *= axis.points;
  }
  return arrays;
}

}  // namespace vlasta
