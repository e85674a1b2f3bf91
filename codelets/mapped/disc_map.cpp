#include "codelets/mapped/disc_map.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

std::vector<MapSlopes> DiscMap::slopes_round(double ring, std::span<const double> fractions) const {
  const int angles = grid().angles;
  const CubicBasis across = radial(ring);
  // From the coefficient before the first.
  std::vector<MapSlopes> line(angles + 3);
  for (int out = 0; out < 4; ++out) {
    const double over_r = ring > 0 ? across.values[out] / grid().radius(ring) : across.slopes[out];
    for (int index = 0; index < angles + 3; ++index) {
      const int at = (across.first + out) * angles + wrap(index - 1, angles);
      const double x = coefficients_[0][at] - coefficients_[0][0];
      const double y = coefficients_[1][at] - coefficients_[1][0];
      MapSlopes& sum = line[index];
      sum = {sum.x_r + across.slopes[out] * x, sum.y_r + across.slopes[out] * y,
             sum.x_arc + over_r * x, sum.y_arc + over_r * y};
    }
  }
  std::vector<MapSlopes> slopes(angles * fractions.size());
  for (std::size_t part = 0; part < fractions.size(); ++part) {
    const CubicBasis around = poloidal(fractions[part]);
    for (int cell = 0; cell < angles; ++cell) {
      MapSlopes sum{};
      for (int on = 0; on < 4; ++on) {
        const MapSlopes& own = line[cell + on];
        sum = {sum.x_r + around.values[on] * own.x_r, sum.y_r + around.values[on] * own.y_r,
               sum.x_arc + around.slopes[on] * own.x_arc,
               sum.y_arc + around.slopes[on] * own.y_arc};
      }
      slopes[cell * fractions.size() + part] = sum;
    }
  }
  return slopes;
}

std::vector<double> DiscMap::stretches() const {
  std::vector<double> plane(grid().plane());
  for (int ring = 0; ring < grid().radii; ++ring) {
    for (int row = 0; const MapSlopes& at : slopes_round(ring, std::array{0.0}))
      plane[row++ * grid().radii + ring] = at.stretch();
  }
  return plane;
}

std::vector<double> DiscMap::smooth_ring(int axis) const {
  const std::span all(coefficients_[axis]);
  std::vector<double> ring(grid().angles);
  for (int row = 0; row < grid().angles; ++row) ring[row] = all[grid().angles + row] - all[0];
  return ring;
}

}  // namespace vlasta::inline codelets
