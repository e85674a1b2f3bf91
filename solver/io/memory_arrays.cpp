#include "solver/io/memory_arrays.hpp"

#include <algorithm>

namespace vlasta::inline io {
namespace {

/// Calls `copy(row of the array, row of the patch)` for the patch's part of each row.
template <class Value, class Copy>
void for_each_row(const MemoryArrays::Array& array, const Patch<Value>& patch, const Copy& copy) {
  const Patch<double> whole = whole_patch(array.layout, array.values());
  for (int row = patch.rows.begin; row < patch.rows.end; ++row) {
    copy(whole.values + row * whole.stride + patch.columns.begin,
         patch.values + (row - patch.rows.begin) * patch.stride);
  }
}

}  // namespace

void MemoryArrays::declare(const ArrayLayout& layout) {
  const Patch<double> whole = whole_patch(layout, std::span<double>());
  const std::size_t size = 1UL * whole.rows.size() * whole.columns.size();
  arrays_[layout.path] = {layout, std::make_shared<HostMemory>(size)};
}

void MemoryArrays::write(const std::string& path, const Patch<const double>& patch) {
  Array& array = arrays_.at(path);
  array.is_written = true;
  for_each_row(array, patch, [&](double* kept, const double* given) {
    std::copy_n(given, patch.columns.size(), kept);
  });
}

void MemoryArrays::read(const ArrayLayout& layout, const Patch<double>& patch) {
  for_each_row(arrays_.at(layout.path), patch, [&](const double* kept, double* wanted) {
    std::copy_n(kept, patch.columns.size(), wanted);
  });
}

void MemoryArrays::share(const World& world, bool all) {
  for (auto& [path, array] : arrays_) {
    if (array.is_whole || (!all && world.max(array.is_written ? 0 : 1) == 0)) continue;
    world.sum_on_all(array.values());
    array.is_whole = true;
  }
}

}  // namespace vlasta::inline io
