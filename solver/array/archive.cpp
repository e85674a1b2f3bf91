#include "solver/array/archive.hpp"
#include "solver/base/failure.hpp"

namespace vlasta::inline array {
namespace {

/// Files take doubles, so a tile of floats goes through a copy, some rows at a time. Calls
/// `transfer(patch)` for each part, which fills it unless the tile is constant.
template <class Value, class Transfer>
void transfer_run(const TileRow& strip, Range rows, Value* memory, const Transfer& transfer) {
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

template <class Value, class Transfer>
void transfer_tile(const TileRow& strip, int tile, Value* memory, const Transfer& transfer) {
  const Range points = strip.points_of(tile);
  strip.for_each_run(points, [&](int point, Range rows) {
    const std::size_t skipped = (point - points.begin) * strip.shape.point_step;
    transfer_run(strip, rows, memory + doubles_for(skipped, strip.shape.precision), transfer);
  });
}

std::size_t size_of(const ArrayLayout& layout) {
  const Patch<double> patch = whole_patch(layout, std::span<double>());
  return 1UL * patch.rows.size() * patch.columns.size();
}

}  // namespace

void Archive::put(const ArrayLayout& layout, std::vector<double> values) {
  put(layout, [values = std::move(values)] { return values; });
}

void Archive::put(const ArrayLayout& layout, LaterValues values) {
  entries_.push_back({layout, std::move(values), {}});
}

void Archive::keep(const ArrayLayout& layout, std::span<double> values) {
  is_read() ? read_whole(*source_, layout, values)
            : put(layout, std::vector(values.begin(), values.end()));
}

void Archive::keep(const ArrayLayout& layout, const std::vector<double*>& values) {
  std::vector<double> joined;
  for (const double* value : values) joined.push_back(*value);
  keep(layout, std::span(joined));
  for (std::size_t index = 0; index < values.size(); ++index) *values[index] = joined[index];
}

void Archive::keep(const ArrayLayout& layout, Buffer& buffer, std::size_t first) {
  if (is_read()) return read_whole(*source_, layout, buffer.overwrite().subspan(first));
  put(layout, later_values(buffer, first));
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

FilePart Archive::beginning(bool must_be_finite) const {
  return [entries = entries_, must_be_finite](const World& world, ArrayWriter& file) {
    for (const Entry& entry : entries) file.declare(entry.layout);
    on_root(world, [&] {
      for (const Entry& entry : entries) {
        if (entry.rows) continue;
        const std::vector<double> values = entry.values();
        const Patch<const double> patch = whole_patch(entry.layout, std::span(values));
        if (must_be_finite && !std::all_of(patch.values, patch.values + size_of(entry.layout),
                                           [](double value) { return std::isfinite(value); }))
          throw std::runtime_error(entry.layout.path + " is no longer finite");
        file.write(entry.layout.path, patch);
      }
    });
  };
}

void Archive::write(const World& world, ArrayWriter& file) const {
  beginning(false)(world, file);
  for (const Entry& entry : entries_) {
    if (!entry.rows) continue;
    const auto write_patch = [&](const Patch<const double>& patch) {
      file.write(entry.layout.path, patch);
    };
    entry.rows({[&](const TileRow& row) {
      for (int tile = 0; !row.is_copy && tile < std::ssize(row.tiles); ++tile)
        transfer_tile(row, tile, row.tiles[tile]->read().data(), write_patch);
    }});
  }
}

void Archive::post(Staging& staging, const PostPart& post) const {
  std::size_t bytes = 0;
  for (const Entry& entry : entries_) bytes += entry.rows ? 0 : 8 * size_of(entry.layout);
  post(beginning(true), bytes);
  staging.rewind();
  for (const Entry& entry : entries_) {
    if (!entry.rows) continue;
    entry.rows({[&](const TileRow& row) {
      if (!row.is_copy) staging.send(entry.layout, row, post);
    }});
  }
}

}  // namespace vlasta::inline array
