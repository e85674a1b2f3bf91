#include "solver/models/state_files.hpp"

#include <algorithm>

namespace vlasta {
namespace {

/// Files take doubles, so a tile of floats goes through a copy, some rows at a time. Calls
/// `transfer(patch)` for each part, which fills it unless the tile is constant.
template <class Value, class Transfer>
void transfer_tile(const StateStrip& strip, int tile, Value* memory, const Transfer& transfer) {
  const Range rows = strip.rows_of(tile);
  const std::int64_t stride = strip.shape.point_step;
  if (strip.shape.precision == Precision::float64)
    return transfer(Patch<Value>{rows, strip.columns(), memory, stride});
  const int at_once = static_cast<int>(divide_up<std::int64_t>(1 << 20, stride));
  std::vector<double> copy;
  for (int first = rows.begin; first < rows.end; first += at_once) {
    const Range part = rows.overlap({first, first + at_once});
    auto* floats = values_in<float>(memory) + (first - rows.begin) * stride;
    copy.resize(part.size() * stride);
    if constexpr (std::is_const_v<Value>) std::copy_n(floats, copy.size(), copy.begin());
    transfer(Patch<Value>{part, strip.columns(), copy.data(), stride});
    if constexpr (!std::is_const_v<Value>) std::ranges::copy(copy, floats);
  }
}

}  // namespace

void write_strip(ArrayWriter& file, const std::string& path, const StateStrip& strip) {
  for (int tile = 0; tile < std::ssize(strip.tiles); ++tile) {
    transfer_tile(strip, tile, strip.tiles[tile]->read().data(),
                  [&](const Patch<const double>& patch) { file.write(path, patch); });
  }
}

void read_strip(ArrayReader& file, const ArrayLayout& layout, const StateStrip& strip) {
  for (int tile = 0; tile < std::ssize(strip.tiles); ++tile) {
    transfer_tile(strip, tile, strip.tiles[tile]->overwrite().data(),
                  [&](const Patch<double>& patch) { file.read(layout, patch); });
  }
}

void write_from_root(const World& world, ArrayWriter& file, const std::vector<WholeArray>& arrays) {
  if (!world.is_root()) return;
  for (const WholeArray& array : arrays) {
    file.write(array.layout.path, whole_patch(array.layout, std::span(array.values)));
  }
}

}  // namespace vlasta
