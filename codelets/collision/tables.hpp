#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

/// The nodes of a line that one GPU thread holds.
inline constexpr int segment_nodes = 16;

/// What collisions need to know of each node of a line, or of a segment of it.
struct NodeTable {
  /// `face`, `gap` and `inverse_gap` describe the way to the next node. Nothing crosses a gap of 0.
  enum Field { weight, weight_v, weight_v2, velocity, sharpest, face, gap, inverse_gap, fields };

  const double* first;

  VLASTA_FORMULA double operator()(Field field, int node) const {
    return first[std::ptrdiff_t{node} * fields + field];
  }
};

struct CollisionAxis {
  int points = 1;
  int stride = 1;
  double lowest = 0;
  double highest = 0;
  int segments = 0;  ///< The last one lies past the end, where nodes hold nothing.
  std::size_t first_value = 0;

  VLASTA_FORMULA int first_point_of(int line) const {
    return line % stride + line / stride * stride * points;
  }
  VLASTA_FORMULA NodeTable nodes(const double* tables) const { return {tables + first_value}; }
};

/// Appends the tables of an axis with 3 or more rising `nodes` and positive `weights`.
CollisionAxis tabulate_axis(std::span<const double> nodes, std::span<const double> weights,
                            int stride, std::vector<double>& tables);

}  // namespace vlasta::inline codelets
