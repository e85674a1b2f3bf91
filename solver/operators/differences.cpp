#include "solver/operators/differences.hpp"

namespace vlasta::inline operators {

Differences::Differences(DistributedArray f, const DifferenceStage& outline, int runs)
    : context_(f.context()),
      tiling_(f.tiling()),
      outline_(outline),
      runs_(runs),
      radial_table_(tabulate_radial_differences(outline.grid)),
      arrays_(std::move(f), {}, /*in_place=*/context_.plan.fuse),
      // This scheme reaches as far as the differences do.
      halo_(arrays_[1], 0, Interpolation::lagrange3, 1) {
  outline_.plane_step = tiling_.stride();
  outline_.gives_rate = !context_.plan.fuse;
}

Differences::Location Differences::layer_at(const DistributedArray& array, int layer,
                                            int column) const {
  const std::int64_t plane = outline_.grid.plane();
  const std::int64_t point = wrap(layer, static_cast<int>(tiling_.fast.points() / plane)) * plane;
  const int row = tiling_.fast.block_holding(static_cast<int>(point));
  return {array.tile(row, column), point - tiling_.fast.block(row).begin};
}

Differences::Location Differences::plane_at(const DistributedArray& array, int row,
                                            int plane) const {
  if (plane < 0 || plane >= tiling_.slow.points()) return {};
  const Range own = tiling_.slow.points_of(array.own_columns());
  if (own.contains(plane)) {
    const int column = tiling_.slow.block_holding(plane);
    return {array.tile(row, column), (plane - tiling_.slow.block(column).begin) * tiling_.stride()};
  }
  const RowWithHalos strip = halo_.around(array, row);
  if (plane >= own.end) return {strip.upper_halo, (plane - own.end) * tiling_.stride()};
  return {strip.lower_halo, (plane - own.begin + strip.shape.first_point[1]) * tiling_.stride()};
}

void Differences::submit(RungeKuttaStage stage, Buffer& velocities, const Buffers& flows) {
  const DistributedArray& source = arrays_[stage.index];
  const Range columns = source.own_columns();
  const int rows = tiling_.fast.blocks();
  for (int row = 0; row < rows; ++row) halo_.exchange(source, row);
  for (int run = 0; run < runs_; ++run) {
    for (int column = columns.begin; column < columns.end; ++column)
      submit_run(stage, even_part(rows, runs_, run), column, velocities, flows);
  }
  for (int row = 0; outline_.gives_rate && row < rows; ++row) {
    for (int column = columns.begin; column < columns.end; ++column) {
      Buffers earlier;
      for (int index = 0; index <= stage.index; ++index)
        earlier.push_back(arrays_[index].tile(row, column));
      Buffer& rate = *arrays_.target_of(stage).tile(row, column);
      context_.runtime.submit(source.row_options(row),
                              AdvanceByRate{stage, static_cast<double>(rate.size())}, earlier,
                              rate);
    }
  }
  arrays_.complete(stage);
}

void Differences::submit_run(RungeKuttaStage stage, Range rows, int column, Buffer& velocities,
                             const Buffers& flows) {
  const DistributedArray& source = arrays_[stage.index];
  const auto plane = static_cast<int>(outline_.grid.plane());
  const Range planes = tiling_.slow.block(column);
  AdvanceDifferences codelet{outline_, planes.begin};
  codelet.outline.planes = planes.size();
  codelet.outline.stage = stage;
  Buffers arrays;
  Buffers beside;
  Buffers own_flows;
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
    const int first_read = outline_.gives_rate ? stage.index : (stage.is_last() ? 1 : 0);
    for (int index = first_read; index <= stage.index; ++index)
      arrays.push_back(arrays_[index].tile(row, column));
    own_flows.push_back(flows[row]);
    targets.push_back(arrays_.target_of(stage).tile(row, column));
  }
  const auto submit_as = [&](const auto& named) {
    context_.runtime.submit(source.row_options(rows.begin), named, arrays, beside, own_flows,
                            radial_table_, velocities, targets);
  };
  outline_.gives_rate ? submit_as(TakeDifferences{codelet}) : submit_as(codelet);
}

}  // namespace vlasta::inline operators
