#include "solver/models/slices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "solver/operators/grids.hpp"

namespace vlasta::inline models {
namespace {

bool crosses(const PlaneInStrip& plane, Range space_points) {
  for (int row = 0; row < (plane.down.item == 0 ? 1 : plane.rows); ++row) {
    for (int column = 0; column < (plane.across.item == 0 ? 1 : plane.columns); ++column) {
      if (space_points.contains(plane.origin.item + row * plane.down.item +
                                column * plane.across.item))
        return true;
    }
  }
  return false;
}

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

}  // namespace

Slices::Slices(Runtime& runtime, const Config& config, const SpeciesGrid& species,
               const std::string& path)
    : runtime_(runtime) {
  std::map<std::string, int> uses_of_path;
  for (const SliceConfig& asked : config.output.slices) {
    Slice& slice = slices_.emplace_back(locate(asked, config, species));
    slice.layout.path.insert(0, path);
    const int uses = ++uses_of_path[slice.layout.path];
    if (uses > 1) slice.layout.path += fmt::format("_{}", uses);
    planes_.emplace_back(static_cast<std::size_t>(slice.plane.rows) * slice.plane.columns);
  }
}

RowVisitor Slices::visitor() {
  const auto copy_planes = [this](const TileRow& strip) {
    for (std::size_t index = 0; index < slices_.size(); ++index) {
      PlaneInStrip plane = slices_[index].plane;
      plane.origin.point -= strip.first_row;
      plane.origin.item -= strip.first_column;
      runtime_.submit(strip.options, CopyPlane{strip.shape, plane}, strip.tiles, planes_[index]);
    }
  };
  const auto is_crossed = [this](Range columns) {
    return std::ranges::any_of(slices_,
                               [&](const Slice& slice) { return crosses(slice.plane, columns); });
  };
  return {copy_planes, is_crossed};
}

void Slices::put_into(Archive& file) {
  for (std::size_t index = 0; index < slices_.size(); ++index) {
    const HostView<const double> plane = planes_[index].read();
    std::vector<double> values(plane.begin(), plane.end());
    runtime_.world().sum(values);
    file.put(slices_[index].layout, std::move(values));
  }
}

}  // namespace vlasta::inline models
