#include "codelets/difference/stepper.hpp"

namespace vlasta {
namespace {

int block_holding(const Partition& partition, std::int64_t point) {
  int block = 0;
  while (partition.block(block).end <= point) ++block;
  return block;
}

}  // namespace

DifferenceStepper::DifferenceStepper(Runtime& runtime, const Tiling& tiling,
                                     const DifferenceStage& outline, int runs, bool tiles_travel)
    : runtime_(runtime),
      tiling_(tiling),
      outline_(outline),
      runs_(runs),
      columns_(tiling.slow.blocks_of(runtime.world().rank())),
      radial_table_(tabulate_radial_differences(outline.grid)),
      halos_(runtime, tiling, 1,
             {slabs_of(tiling.slow, 1, runtime.world().size()), false, difference_reach, 1}) {
  outline_.plane_step = tiling.stride();
  for (int index = 0; index < RungeKuttaStage::count; ++index) {
    arrays_.emplace_back(tiling, tiling.fast.blocks(),
                         [&](int, int column) { return columns_.contains(column); });
    if (tiles_travel) arrays_.back().pin();
  }
}

DifferenceStepper::Location DifferenceStepper::layer_at(const TiledArray& array, int layer,
                                                        int column) const {
  const std::int64_t plane = outline_.grid.plane();
  const std::int64_t point = wrap(layer, static_cast<int>(tiling_.fast.points() / plane)) * plane;
  const int row = block_holding(tiling_.fast, point);
  return {array.tile(row, column), point - tiling_.fast.block(row).begin};
}

DifferenceStepper::Location DifferenceStepper::plane_at(const TiledArray& array, int row,
                                                        int plane) {
  if (plane < 0 || plane >= tiling_.slow.points()) return {};
  const Range own = tiling_.slow.points_of(columns_);
  if (own.contains(plane)) {
    const int column = block_holding(tiling_.slow, plane);
    return {array.tile(row, column), (plane - tiling_.slow.block(column).begin) * tiling_.stride()};
  }
  const StripTiles strip = halos_.between_halos(row, {});
  if (plane >= own.end) return {strip.upper_halo, (plane - own.end) * tiling_.stride()};
  return {strip.lower_halo, (plane - own.begin + strip.shape.first_point[1]) * tiling_.stride()};
}

void DifferenceStepper::submit(RungeKuttaStage stage, Buffer& velocities,
                               const std::function<Slab(int)>& slab_of) {
  const int rows = tiling_.fast.blocks();
  for (int row = 0; row < rows; ++row)
    halos_.submit(slab_of(row).options, arrays_[stage.index], row);
  for (int run = 0; run < runs_; ++run) {
    for (int column = columns_.begin; column < columns_.end; ++column)
      submit_run(stage, even_part(rows, runs_, run), column, velocities, slab_of);
  }
}

void DifferenceStepper::submit_run(RungeKuttaStage stage, Range rows, int column,
                                   Buffer& velocities, const std::function<Slab(int)>& slab_of) {
  const TiledArray& source = arrays_[stage.index];
  const auto plane = static_cast<int>(outline_.grid.plane());
  const Range planes = tiling_.slow.block(column);
  AdvanceDifferences codelet{outline_, planes.begin};
  codelet.outline.planes = planes.size();
  codelet.outline.stage = stage;
  Buffers arrays;
  Buffers beside;
  Buffers flows;
  Buffers targets;
  for (int row = rows.begin; row < rows.end; ++row) {
    const Range layers{tiling_.fast.block(row).begin / plane, tiling_.fast.block(row).end / plane};
    AdvanceDifferences::Tile& tile = codelet.tiles.emplace_back();
    tile.layers = layers.size();
    for (int index = 0; index < 2 * neighbours; ++index) {
      const int distance = distance_of(index % neighbours);
      const auto past = [&](Range range) {
        return (distance < 0 ? range.begin : range.end - 1) + distance;
      };
      const Location place = index < neighbours ? layer_at(source, past(layers), column)
                                                : plane_at(source, row, past(planes));
      tile.offsets[index] = place.offset;
      if (place.buffer != nullptr) beside.push_back(place.buffer);
    }
    for (int index = stage.is_last() ? 1 : 0; index <= stage.index; ++index)
      arrays.push_back(arrays_[index].tile(row, column));
    flows.push_back(&slab_of(row).flow);
    targets.push_back(arrays_[stage.target()].tile(row, column));
  }
  runtime_.submit(slab_of(rows.begin).options, codelet, arrays, beside, flows, radial_table_,
                  velocities, targets);
}

}  // namespace vlasta
