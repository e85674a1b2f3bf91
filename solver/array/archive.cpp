#include "solver/array/archive.hpp"

namespace vlasta::inline array {
namespace {

/// Files take doubles, so a tile of floats goes through a copy, some rows at a time. Calls
/// `transfer(patch)` for each part, which fills it unless the tile is constant.
template <class Value, class Transfer>
void transfer_tile(const TileRow& strip, int tile, Value* memory, const Transfer& transfer) {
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

void Archive::put(const ArrayLayout& layout, std::vector<double> values) {
  entries_.push_back({layout, std::move(values), {}});
}

void Archive::keep(const ArrayLayout& layout, std::span<double> values) {
  is_read() ? read_whole(*source_, layout, values) : put(layout, {values.begin(), values.end()});
}

void Archive::keep(const ArrayLayout& layout, const std::vector<double*>& values) {
  std::vector<double> joined;
  for (const double* value : values) joined.push_back(*value);
  keep(layout, std::span(joined));
  for (std::size_t index = 0; index < values.size(); ++index) *values[index] = joined[index];
}

void Archive::keep(const ArrayLayout& layout, Buffer& buffer, std::size_t first) {
  if (is_read()) return read_whole(*source_, layout, buffer.overwrite().subspan(first));
  const HostView<const double> view = buffer.read();
  const Patch<const double> patch = whole_patch(layout, view.subspan(first));
  put(layout, {patch.values, patch.values + patch.rows.size() * patch.stride});
}

void Archive::keep(const ArrayLayout& layout, Rows rows) {
  if (!is_read()) return entries_.push_back({layout, {}, std::move(rows)});
  rows({[&](const TileRow& row) {
    for (int tile = 0; tile < std::ssize(row.tiles); ++tile) {
      transfer_tile(row, tile, row.tiles[tile]->overwrite().data(),
                    [&](const Patch<double>& patch) { source_->read(layout, patch); });
    }
  }});
}

void Archive::keep(const ArrayLayout& layout, const DistributedArray& array) {
  keep(layout,
       [&array](const RowVisitor& visitor) { std::ranges::for_each(array.rows(), visitor.use); });
}

void Archive::write(const World& world, ArrayWriter& file) const {
  for (const Entry& entry : entries_) file.declare(entry.layout);
  for (const Entry& entry : entries_) {
    const auto write_patch = [&](const Patch<const double>& patch) {
      file.write(entry.layout.path, patch);
    };
    if (entry.rows) {
      entry.rows({[&](const TileRow& row) {
        for (int tile = 0; !row.is_copy && tile < std::ssize(row.tiles); ++tile)
          transfer_tile(row, tile, row.tiles[tile]->read().data(), write_patch);
      }});
    } else if (world.is_root()) {
      write_patch(whole_patch(entry.layout, std::span(entry.values)));
    }
  }
}

}  // namespace vlasta::inline array
