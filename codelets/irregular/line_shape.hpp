#pragma once

#include <array>
#include <vector>

#include "codelets/interpolation/scheme.hpp"

namespace vlasta::inline codelets {

enum class LineEnd { periodic, open, absorbing, mirror };

/// An axis with walls, or with nodes that are not evenly spaced: an irregular axis. Its lengths are
/// in mean cells.
struct LineShape {
  int points = 0;
  std::array<LineEnd, 2> ends{};
  std::vector<double> nodes = {};  ///< From 0 on; empty if they are evenly spaced.
  double longest_shift = 0;        ///< Only mirrors need it.
  bool damps = false;  ///< Whether a scheme that would not damp the shortest waves gets a filter.
  /// Whether each end is that of a halo, so that nothing leaves the grid there.
  std::array<bool, 2> is_cut{};

  bool is_uniform() const { return nodes.empty(); }
  double node(int index) const { return is_uniform() ? index : nodes[index]; }
};

/// The fewest points that leave room for the conditions at both ends.
constexpr int fewest_irregular_points(Interpolation scheme) {
  return taps_of(scheme) == 4 ? 8 : 16;
}

/// Each node's share of an integral. Between uneven nodes that is the integral of the spline.
std::vector<double> quadrature_weights(Interpolation scheme, const LineShape& shape);

}  // namespace vlasta::inline codelets
