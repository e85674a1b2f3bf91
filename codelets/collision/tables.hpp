#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "codelets/common/portable.hpp"

namespace vlasta {

/// The nodes of a line that one GPU thread holds.
inline constexpr int segment_nodes = 16;

/// What collisions need to know of each node of a line, or of a segment of it.
struct NodeTable {
  /// The last three describe the face to the next node. Nothing crosses one whose gap is 0.
  enum Field { velocity, weight, sharpest, face, gap, inverse_gap, fields };

  const double* first;
  int node_step;
  int field_step;

  VLASTA_FORMULA double operator()(Field field, int node) const {
#ifdef __CUDA_ARCH__
    return __ldg(first + (field * field_step + node * node_step));
#else
    return first[field * field_step + node * node_step];
#endif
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
  VLASTA_FORMULA NodeTable whole(const double* tables) const {
    return {tables + first_value, NodeTable::fields, 1};
  }
  /// These lie side by side, for the threads of a warp.
  VLASTA_FORMULA NodeTable segment(const double* tables, int index) const {
    return {tables + first_value + std::size_t{NodeTable::fields} * points +
                (index < segments ? index : segments - 1),
            segments, segments * segment_nodes};
  }
};

/// Appends the tables of an axis with 3 or more rising `nodes` and positive `weights`.
CollisionAxis tabulate_axis(std::span<const double> nodes, std::span<const double> weights,
                            int stride, std::vector<double>& tables);

}  // namespace vlasta
