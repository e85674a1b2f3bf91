#include "solver/models/state_files.hpp"

namespace vlasta {

void write_strip(ArrayWriter& file, const std::string& path, const StateStrip& strip) {
  for (int tile = 0; tile < std::ssize(strip.tiles); ++tile) {
    const HostView<const double> values = strip.tiles[tile]->read();
    file.write(path, strip.patch(tile, std::span(values)));
  }
}

void read_strip(ArrayReader& file, const ArrayLayout& layout, const StateStrip& strip) {
  for (int tile = 0; tile < std::ssize(strip.tiles); ++tile) {
    const HostView<double> values = strip.tiles[tile]->overwrite();
    file.read(layout, strip.patch(tile, std::span(values)));
  }
}

void write_from_root(const World& world, ArrayWriter& file, const std::vector<WholeArray>& arrays) {
  if (!world.is_root()) return;
  for (const WholeArray& array : arrays) {
    file.write(array.layout.path, whole_patch(array.layout, std::span(array.values)));
  }
}

}  // namespace vlasta
