#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vlasta::inline base {

enum class Boundary { periodic, open, wall };

/// One axis of phase space. `max` is a node only between walls.
struct Axis {
  std::string name;
  int points = 0;
  double min = 0;
  double max = 0;
  Boundary boundary = Boundary::periodic;
  /// Empty on a uniform axis, which then needs no weights but for a rule of high order at walls.
  std::vector<double> nodes = {};
  std::vector<double> weights = {};

  bool is_uniform() const { return nodes.empty(); }
  double length() const { return max - min; }
  /// The mean, where it is not uniform.
  double spacing() const { return length() / (boundary == Boundary::wall ? points - 1 : points); }
  double node(int index) const { return is_uniform() ? min + index * spacing() : nodes[index]; }
  /// A node's share of an integral.
  double weight(int index) const;
  /// The index of the node nearest to `position`. On a periodic axis, `max` is node 0 again.
  int nearest_node(double position) const;
};

std::int64_t points_of(std::span<const Axis> axes);
std::vector<int> extents_of(std::span<const Axis> axes);
double cell_volume(std::span<const Axis> axes);
/// For each axis, an array of its coordinate at every point of the grid.
std::vector<double> coordinate_arrays(std::span<const Axis> axes);
/// Each point's share of an integral, over `cell_volume`. Empty if that is 1 everywhere.
std::vector<double> relative_weights(std::span<const Axis> axes);
/// Each point's share of an integral.
std::vector<double> volumes_of(std::span<const Axis> axes);

/// The axis 0, 1, 2, ...
inline Axis index_axis(const std::string& name, int count) { return {name, count, 0, 1.0 * count}; }

}  // namespace vlasta::inline base
