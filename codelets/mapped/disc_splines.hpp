#pragma once

#include <array>
#include <span>
#include <vector>

#include "codelets/polar/grid.hpp"

namespace vlasta::inline codelets {

/// The four cubic B-splines that do not vanish at a place, from the `first` on, and their slopes.
struct CubicBasis {
  int first = 0;
  std::array<double, 4> values{};
  std::array<double, 4> slopes{};
};

/// The four Gauss points of a cell from 0 to 1.
inline constexpr std::array gauss_places{0.06943184420297371, 0.33000947820757187,
                                         0.66999052179242813, 0.93056815579702629};
inline constexpr std::array gauss_weights{0.17392742256872693, 0.32607257743127307,
                                          0.32607257743127307, 0.17392742256872693};

/// Cubic splines on a disc, on the host: clamped in r, and periodic in theta with one centred on
/// each node. Coefficients lie ring by ring, and there are two rings more than radii. Places are in
/// cells.
class DiscSplines {
 public:
  /// A node's value reaches no further than half of this along r, but for rounding.
  static constexpr int window = 64;

  explicit DiscSplines(const PolarGrid& grid) : grid_(grid) {}

  const PolarGrid& grid() const { return grid_; }
  int rings() const { return grid_.radii + 2; }
  CubicBasis radial(double place) const;
  /// Its `first` may be -1.
  CubicBasis poloidal(double place) const;

  /// Of the spline through a plane's values, with not-a-knot ends.
  std::vector<double> interpolate(std::vector<double> values) const;
  double value_at(std::span<const double> coefficients, double ring, double row) const;
  /// Between the nodes too.
  double largest_value(std::span<const double> coefficients) const;

  /// For each ring, the integral over r dr of its B-spline times an interpolant, as weights of the
  /// `window` nodes from `first_in_window` on.
  std::vector<double> load_weights() const;
  static VLASTA_FORMULA int first_in_window(int ring) {
    return ring > window / 2 ? ring - window / 2 : 0;
  }
  /// The weights of the nodes in the integral of their interpolant over r dr.
  std::vector<double> areas() const;

 private:
  /// The polynomials of one cell, which hold beyond it too.
  CubicBasis radial_in(int cell, double fraction) const;
  /// Of `count` lines along r, whose values are adjacent.
  std::vector<double> solve_radial(std::span<const double> lines, int count) const;

  PolarGrid grid_;
};

}  // namespace vlasta::inline codelets
