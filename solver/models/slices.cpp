#include "solver/models/slices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "codelets/fill/codelets.hpp"

namespace vlasta::inline models {
namespace {

Slices::Slice locate(const SliceConfig& asked, const Config& config, const SpeciesGrid& species) {
  Slices::Slice slice;
  ArrayLayout& layout = slice.layout;
  std::string name;
  std::string place;
  std::size_t index = 0;
  for (const std::vector<Axis>* group : {&config.space_axes, &species.velocity_axes}) {
    const auto part =
        group == &config.space_axes ? &PlaneInStrip::Index::item : &PlaneInStrip::Index::point;
    for (int stride = 1; const Axis& axis : *group) {
      const int node = axis.nearest_node(asked.at[index++]);
      if (std::ranges::count(asked.axes, axis.name) == 0) {
        slice.plane.origin.*part += node * stride;
        place +=
            fmt::format("{} {} = {:g}", place.empty() ? " at" : ",", axis.name, axis.node(node));
      } else {
        const bool is_first = name.empty();
        PlaneInStrip::Index& direction = is_first ? slice.plane.across : slice.plane.down;
        direction.*part = stride;
        (is_first ? slice.plane.columns : slice.plane.rows) = axis.points;
        (is_first ? layout.fast_axes : layout.slow_axes) = coordinates_of({&axis, 1});
        name += "_" + axis.name;
      }
      stride *= axis.points;
    }
  }
  layout.path = name;
  layout.description = "f" + place;
  return slice;
}

/// Lists the points of space of a plane, and returns where it lies among all that are listed.
PlaneInStrip list_space_points(PlaneInStrip plane, std::vector<int>& points) {
  const int first = static_cast<int>(points.size());
  const int columns = plane.across.item == 0 ? 1 : plane.columns;
  for (int row = 0; row < (plane.down.item == 0 ? 1 : plane.rows); ++row) {
    for (int column = 0; column < columns; ++column)
      points.push_back(plane.origin.item + row * plane.down.item + column * plane.across.item);
  }
  plane.origin.item = first;
  if (plane.across.item != 0) plane.across.item = 1;
  if (plane.down.item != 0) plane.down.item = columns;
  return plane;
}

}  // namespace

Slices::Slices(const Context& context, const Config& config, const SpeciesGrid& species,
               const std::string& path)
    : context_(context) {
  std::map<std::string, int> uses_of_path;
  for (const SliceConfig& asked : config.output.slices) {
    Slice& slice = slices_.emplace_back(locate(asked, config, species));
    slice.layout.path.insert(0, path);
    const int uses = ++uses_of_path[slice.layout.path];
    if (uses > 1) slice.layout.path += fmt::format("_{}", uses);
    slice.in_sample = list_space_points(slice.plane, space_points_);
    slice.sampled = {slice.in_sample.origin.item, static_cast<int>(space_points_.size())};
    const std::size_t size = 1UL * slice.plane.rows * slice.plane.columns;
    planes_.emplace_back(context, species.name, Tiling::of_values(size), context.plan.column_grid(),
                         1);
    if (context.plan.ranks > 1) zeros_.emplace_back(std::vector<double>(size));
  }
}

bool Slices::crosses(const Slice& slice, Range columns) const {
  const std::span<const int> own =
      space_points().subspan(slice.sampled.begin, slice.sampled.size());
  const auto next = std::ranges::lower_bound(own, columns.begin);
  return next != own.end() && *next < columns.end;
}

void Slices::put_into(Archive& file, const DistributedArray* sample, const Archive::Rows& visit) {
  Runtime& runtime = context_.runtime;
  // A rank's part of a plane may differ from one step to the next.
  for (std::size_t index = 0; index < zeros_.size(); ++index) {
    runtime.submit(context_.small_task("slice"), CopyTiles{1.0 * zeros_[index].size()},
                   Buffers{&zeros_[index]}, Buffers{&planes_[index].term(0)});
  }
  const auto copy_planes = [&](const TileRow& strip) {
    for (std::size_t index = 0; index < slices_.size(); ++index) {
      const Slice& slice = slices_[index];
      if (sample != nullptr ? slice.sampled.overlap(strip.columns()).empty()
                            : !crosses(slice, strip.columns()))
        continue;
      PlaneInStrip plane = sample != nullptr ? slice.in_sample : slice.plane;
      plane.origin.point -= strip.box ? 0 : strip.first_row;
      plane.origin.item -= strip.first_column;
      runtime.submit(strip.options, CopyPlane{strip.shape, plane, strip.box.value_or(Box{})},
                     strip.tiles, planes_[index].term(0));
    }
  };
  if (sample != nullptr) {
    std::ranges::for_each(sample->rows(), copy_planes);
  } else {
    visit({copy_planes, [&](Range columns) {
             return std::ranges::any_of(slices_,
                                        [&](const Slice& it) { return crosses(it, columns); });
           }});
  }
  for (std::size_t index = 0; index < slices_.size(); ++index) {
    planes_[index].reduce(0);
    file.keep(slices_[index].layout, *planes_[index].sum().tile());
  }
}

}  // namespace vlasta::inline models
