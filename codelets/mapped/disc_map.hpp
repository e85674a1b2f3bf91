#pragma once

#include "codelets/mapped/disc_splines.hpp"

namespace vlasta::inline codelets {

/// The derivatives of a map at one point. Those along theta are over r, and so hold at the pole.
struct MapSlopes {
  double x_r;
  double y_r;
  double x_arc;
  double y_arc;

  /// The Jacobian over r.
  double stretch() const { return x_r * y_arc - x_arc * y_r; }
};

/// The spline through the nodes of a map from (r, theta) to (x, y).
class DiscMap : public DiscSplines {
 public:
  DiscMap(const PolarGrid& grid, const std::vector<double>& x, const std::vector<double>& y)
      : DiscSplines(grid), coefficients_{interpolate(x), interpolate(y)} {}

  /// Round one ring, at these fractions of each cell in turn.
  std::vector<MapSlopes> slopes_round(double ring, std::span<const double> fractions) const;
  /// At each node of a plane.
  std::vector<double> stretches() const;
  /// The second ring of the coefficients of x or y, less the pole's place. With a constant, these
  /// two span the splines that are smooth at the pole.
  std::vector<double> smooth_ring(int axis) const;

 private:
  std::array<std::vector<double>, 2> coefficients_;
};

}  // namespace vlasta::inline codelets
