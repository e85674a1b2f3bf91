#pragma once

#include <span>
#include <vector>

#include "solver/models/distribution.hpp"
#include "solver/output/arrays.hpp"

namespace vlasta {

ArrayLayout layout_of(const Distribution& f, std::span<const Axis> space_axes);
void write_row(ArrayWriter& file, const Distribution& f, const TileRow& row);
void read_tiles(ArrayReader& file, Distribution& f, std::span<const Axis> space_axes);

template <class Value>
Patch<Value> whole_patch(const ArrayLayout& layout, std::span<Value> values) {
  int rows = 1;
  for (const Coordinate& axis : layout.slow_axes) rows *= static_cast<int>(axis.nodes.size());
  const int columns = static_cast<int>(values.size() / rows);
  return {{0, rows}, {0, columns}, values.data(), columns};
}

/// An array whose values are complete on rank 0.
struct WholeArray {
  ArrayLayout layout;
  std::vector<double> values;
};

void write_from_root(const World& world, ArrayWriter& file, const std::vector<WholeArray>& arrays);

// These are collective, and give f as it would be after a kick of `dt`.

/// Density, flow and temperature.
std::vector<WholeArray> fluid_moments(Runtime& runtime, Distribution& f,
                                      std::span<const Axis> space_axes, const Force& force,
                                      double dt);
std::vector<WholeArray> slices_of(Runtime& runtime, Distribution& f, const Config& config,
                                  const Force& force, double dt);

}  // namespace vlasta
