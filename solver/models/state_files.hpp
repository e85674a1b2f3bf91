#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/world.hpp"
#include "solver/models/state.hpp"

namespace vlasta {

void write_strip(ArrayWriter& file, const std::string& path, const StateStrip& strip);
void read_strip(ArrayReader& file, const ArrayLayout& layout, const StateStrip& strip);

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

inline void read_whole(ArrayReader& file, const ArrayLayout& layout, std::span<double> values) {
  file.read(layout, whole_patch(layout, values));
}

void write_from_root(const World& world, ArrayWriter& file, const std::vector<WholeArray>& arrays);

}  // namespace vlasta
