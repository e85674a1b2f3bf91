#include "solver/operators/velocity_moments.hpp"

#include "codelets/reduction/velocity_moments.hpp"

namespace vlasta::inline operators {

VelocityMoments::VelocityMoments(const Distribution& f, std::span<const double> weights,
                                 const RankGrid& grid, bool of_entropy)
    : f_(f),
      weights_(f.tiling().in_stored_order({weights.begin(), weights.end()})),
      count_(static_cast<int>(weights.size() / f.tiling().slow.points())),
      of_entropy_(of_entropy),
      sums_(f.context(), f.name(), Tiling::of_field(f.space_axes(), f.tiling().fast, count_), grid,
            grid.slow > 1 && f.own_columns().empty() ? 0 : 1) {
  f.context().runtime.reserve_scratch(0, velocity_sums_scratch);
}

void VelocityMoments::add(const TileRow& row) {
  const Tiling& tiling = f_.tiling();
  f_.context().runtime.submit(
      row.options,
      SumVelocityMoments{row.shape, row.first_row, tiling.slow.points(), count_, of_entropy_},
      row.tiles, weights_, sums_.term(0, tiling.fast.block_holding(row.first_column)));
}

Buffer& VelocityMoments::sum_of(const TileRow& row) {
  add(row);
  return sums_.reduce_row(f_.tiling().fast.block_holding(row.first_column));
}

std::vector<double> fluid_weights(std::span<const Axis> velocity_axes) {
  const std::size_t points = points_of(velocity_axes);
  std::vector<double> weights = relative_weights(velocity_axes);
  weights.resize(points, 1);
  std::vector<double> squares(points);
  for (std::size_t at = 0; const double velocity : coordinate_arrays(velocity_axes)) {
    weights.push_back(weights[at % points] * velocity);
    squares[at++ % points] += weights.back() * velocity;
  }
  weights.insert(weights.end(), squares.begin(), squares.end());
  return weights;
}

}  // namespace vlasta::inline operators
