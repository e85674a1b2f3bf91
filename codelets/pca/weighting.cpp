#include "codelets/pca/weighting.hpp"

#include <cmath>

#include "codelets/pca/factorise.hpp"

namespace vlasta::pca {

std::vector<double> WeightingTable::values_for(const Matrix& moment_weights) const {
  Cpu host;
  std::vector<double> table(place_of(zeros).offset + velocities);
  copy(host, place_of(weights).in(table), moment_weights);

  std::vector<double> room(static_cast<std::size_t>(velocities + moments) * moments);
  const Matrix along_axes{room.data(), velocities, moments};
  copy(host, along_axes, moment_weights);
  const PrincipalAxes axes = principal_axes({room.data(), velocities + moments, moments});
  const Matrix directions = Matrix::over(axes.directions.data(), moments, moments);
  for (const Part part : {forward, backward}) {
    multiply(host, along_axes, moment_weights, transposed(directions));
    for (int axis = 0; axis < moments; ++axis) {
      const double stretch = std::hypot(1, axes.lengths[axis]);
      const double factor = (part == forward ? 1 : -1 / stretch) / (1 + stretch);
      for (int velocity = 0; velocity < velocities; ++velocity)
        along_axes(velocity, axis) *= factor;
    }
    multiply(host, place_of(part).in(table), along_axes, directions);
  }
  return table;
}

}  // namespace vlasta::pca
