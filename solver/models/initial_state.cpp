#include "solver/models/initial_state.hpp"

#include <algorithm>
#include <future>

#include "codelets/fill/codelets.hpp"
#include "solver/models/grids.hpp"

namespace vlasta {
namespace {

std::vector<double> sampled(const Expression& expression, std::span<const Axis> axes) {
  std::vector<double> values(points_of(axes));
  expression.sample(axes, 0, values);
  return values;
}

void fill_product(Runtime& runtime, Distribution& f, const std::vector<Axis>& space_axes,
                  const Expression& of_space, const Expression& of_velocity) {
  Buffer density(sampled(of_space, space_axes));
  Buffer velocity(sampled(of_velocity, f.species().velocity_axes));
  const Tiling& tiling = f.tiling();
  for (int block = 0; block < tiling.fast.blocks(); ++block) {
    const TileRow row = f.own_row(block);
    if (row.tiles.empty()) return;
    runtime.submit(f.row_options(block),
                   FillProduct{f.shape_of(row), tiling.slow.points_of(row.velocity_blocks).begin,
                               tiling.fast.block(block).begin},
                   velocity, density, row.tiles);
  }
}

/// Threads of our own, since a run on GPUs may have no CPU worker to evaluate the expression.
void fill_general(Distribution& f, const std::vector<Axis>& space_axes,
                  const Expression& expression, int threads) {
  const Tiling& tiling = f.tiling();
  std::vector<Axis> axes = space_axes;
  axes.insert(axes.end(), f.species().velocity_axes.begin(), f.species().velocity_axes.end());
  const Range columns = f.own_row(0).velocity_blocks;
  std::vector<std::vector<HostView<double>>> tiles(tiling.fast.blocks());
  for (int block = 0; block < tiling.fast.blocks(); ++block) {
    for (Buffer* tile : f.own_row(block).tiles) tiles[block].push_back(tile->overwrite());
  }

  const std::int64_t space_points = tiling.fast.points();
  const int at_once = static_cast<int>(divide_up<std::int64_t>(1 << 20, space_points));
  const auto fill = [&](Range share) {
    std::vector<double> values;
    for (int column = columns.begin; column < columns.end; ++column) {
      const Range block = tiling.slow.block(column);
      const Range own = block.overlap(share);
      for (int first = own.begin; first < own.end; first += at_once) {
        const int count = std::min(at_once, own.end - first);
        values.resize(count * space_points);
        expression.sample(axes, first * space_points, values);
        for (int row = 0; row < tiling.fast.blocks(); ++row) {
          const Range space = tiling.fast.block(row);
          double* tile =
              &tiles[row][column - columns.begin][(first - block.begin) * tiling.stride()];
          for (int item = 0; item < count; ++item) {
            std::copy_n(&values[item * space_points + space.begin], space.size(),
                        tile + item * tiling.stride());
          }
        }
      }
    }
  };
  const Range velocities = tiling.slow.points_of(columns);
  std::vector<std::future<void>> shares;
  for (int thread = 0; thread < threads; ++thread) {
    const Range part = even_part(velocities.size(), threads, thread);
    shares.push_back(std::async(std::launch::async, fill,
                                Range{velocities.begin + part.begin, velocities.begin + part.end}));
  }
  for (std::future<void>& share : shares) share.get();
}

}  // namespace

void fill_initial_state(Runtime& runtime, Distribution& f, const std::vector<Axis>& space_axes,
                        int threads) {
  const SpeciesConfig& species = f.species();
  if (species.distribution) {
    fill_general(f, space_axes, *species.distribution, threads);
  } else if (species.density && species.velocity) {
    fill_product(runtime, f, space_axes, *species.density, *species.velocity);
  }
}

}  // namespace vlasta
