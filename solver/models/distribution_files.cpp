#include "solver/models/distribution_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "codelets/fill/codelets.hpp"
#include "codelets/reduction/fluid.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

template <class Value>
Patch<Value> patch_of(const Tiling& tiling, const TileRow& row, int tile, std::span<Value> values) {
  return {tiling.slow.block(row.velocity_blocks.begin + tile), tiling.fast.block(row.space_block),
          values.data(), tiling.stride()};
}

/// One array over space for each of the fluid sums.
std::vector<double> fluid_sums(Runtime& runtime, Distribution& f, const Force& force, double dt) {
  const Partition& space = f.tiling().fast;
  std::map<int, Buffer> parts;
  f.visit_kicked_copy(
      force, dt, [](int) { return true; },
      [&](const TileRow& row) {
        const std::size_t size = std::size_t{fluid_sum_count} * space.block(row.space_block).size();
        runtime.submit(f.row_options(row.space_block),
                       SumFluid{f.shape_of(row), f.velocity_rates(row.velocity_blocks.begin)},
                       row.tiles, f.velocities(),
                       parts.try_emplace(row.space_block, size).first->second);
      });
  std::vector<double> sums(std::size_t{fluid_sum_count} * space.points());
  for (auto& [block, buffer] : parts) {
    const HostView<const double> part = buffer.read();
    const Range points = space.block(block);
    for (std::size_t sum = 0; sum < fluid_sum_count; ++sum) {
      std::copy_n(&part[sum * points.size()], points.size(),
                  &sums[sum * space.points() + points.begin]);
    }
  }
  runtime.world().sum(sums);
  return sums;
}

struct Slice {
  WholeArray array;
  PlaneInStrip plane;  ///< In all of f: its points are velocities, and its items space points.

  bool crosses(Range space_points) const {
    for (int row = 0; row < (plane.down.item == 0 ? 1 : plane.rows); ++row) {
      for (int column = 0; column < (plane.across.item == 0 ? 1 : plane.columns); ++column) {
        if (space_points.contains(plane.origin.item + row * plane.down.item +
                                  column * plane.across.item))
          return true;
      }
    }
    return false;
  }
};

Slice locate(const SliceConfig& asked, const Config& config, const SpeciesConfig& species) {
  Slice slice;
  ArrayLayout& layout = slice.array.layout;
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
  layout.path = species.name + "/f" + name;
  layout.description = "f" + place;
  return slice;
}

}  // namespace

ArrayLayout layout_of(const Distribution& f, std::span<const Axis> space_axes) {
  return {f.species().name + "/f", "distribution function",
          coordinates_of(f.species().velocity_axes), coordinates_of(space_axes)};
}

void write_row(ArrayWriter& file, const Distribution& f, const TileRow& row) {
  for (int tile = 0; tile < std::ssize(row.tiles); ++tile) {
    const HostView<const double> values = row.tiles[tile]->read();
    file.write(f.species().name + "/f", patch_of(f.tiling(), row, tile, std::span(values)));
  }
}

void read_tiles(ArrayReader& file, Distribution& f, std::span<const Axis> space_axes) {
  const ArrayLayout layout = layout_of(f, space_axes);
  for (int block = 0; block < f.tiling().fast.blocks(); ++block) {
    const TileRow row = f.own_row(block);
    for (int tile = 0; tile < std::ssize(row.tiles); ++tile) {
      const HostView<double> values = row.tiles[tile]->overwrite();
      file.read(layout, patch_of(f.tiling(), row, tile, std::span(values)));
    }
  }
}

void write_from_root(const World& world, ArrayWriter& file, const std::vector<WholeArray>& arrays) {
  if (!world.is_root()) return;
  for (const WholeArray& array : arrays) {
    file.write(array.layout.path, whole_patch(array.layout, std::span(array.values)));
  }
}

std::vector<WholeArray> fluid_moments(Runtime& runtime, Distribution& f,
                                      std::span<const Axis> space_axes, const Force& force,
                                      double dt) {
  const SpeciesConfig& species = f.species();
  const std::size_t points = f.tiling().fast.points();
  const std::size_t dimensions = space_axes.size();
  const std::vector<double> sums = fluid_sums(runtime, f, force, dt);
  std::vector<WholeArray> arrays;
  const auto add = [&](const std::string& name, const std::string& description) {
    arrays.push_back({{species.name + "/" + name, description, {}, coordinates_of(space_axes)},
                      std::vector<double>(points)});
  };
  add("density", "number density");
  add("temperature", "temperature, the mean over the directions");
  for (const Axis& axis : space_axes) add("flow_" + axis.name, "mean velocity along " + axis.name);

  const double cell = cell_volume(species.velocity_axes);
  for (std::size_t point = 0; point < points; ++point) {
    const auto mean = [&](std::size_t sum) {
      return sums[point] == 0 ? 0 : sums[sum * points + point] / sums[point];
    };
    double spread = mean(fluid_sum_count - 1);
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      spread -= mean(1 + axis) * mean(1 + axis);
      arrays[2 + axis].values[point] = mean(1 + axis);
    }
    arrays[0].values[point] = cell * sums[point];
    arrays[1].values[point] = species.mass * spread / static_cast<double>(dimensions);
  }
  return arrays;
}

std::vector<WholeArray> slices_of(Runtime& runtime, Distribution& f, const Config& config,
                                  const Force& force, double dt) {
  std::vector<Slice> slices;
  std::deque<Buffer> planes;
  std::map<std::string, int> uses_of_path;
  for (const SliceConfig& asked : config.output.slices) {
    Slice& slice = slices.emplace_back(locate(asked, config, f.species()));
    const int uses = ++uses_of_path[slice.array.layout.path];
    if (uses > 1) slice.array.layout.path += fmt::format("_{}", uses);
    planes.emplace_back(static_cast<std::size_t>(slice.plane.rows) * slice.plane.columns);
  }
  const Tiling& tiling = f.tiling();
  const auto is_crossed = [&](int block) {
    return std::ranges::any_of(
        slices, [&](const Slice& slice) { return slice.crosses(tiling.fast.block(block)); });
  };
  f.visit_kicked_copy(force, dt, is_crossed, [&](const TileRow& row) {
    for (std::size_t index = 0; index < slices.size(); ++index) {
      PlaneInStrip plane = slices[index].plane;
      plane.origin.point -= tiling.slow.points_of(row.velocity_blocks).begin;
      plane.origin.item -= tiling.fast.block(row.space_block).begin;
      runtime.submit(f.row_options(row.space_block), CopyPlane{f.shape_of(row), plane}, row.tiles,
                     planes[index]);
    }
  });

  std::vector<WholeArray> arrays;
  for (std::size_t index = 0; index < slices.size(); ++index) {
    const HostView<const double> values = planes[index].read();
    WholeArray& array = arrays.emplace_back(slices[index].array);
    array.values.assign(values.begin(), values.end());
    runtime.world().sum(array.values);
  }
  return arrays;
}

}  // namespace vlasta
