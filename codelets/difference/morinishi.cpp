#include <algorithm>

#include "codelets/common/prefetch.hpp"
#include "codelets/common/simd.hpp"
#include "codelets/difference/morinishi.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

std::vector<double> tabulate_radial_differences(const PolarGrid& grid) {
  const std::size_t radii = grid.radii;
  std::vector<double> table((2 * neighbours + 1) * radii);
  for (int ring = 0; ring < grid.radii; ++ring) {
    // A wall's mirror images double its neighbours, and one node further in they cancel.
    const double share = ring == 0 || ring == grid.radii - 1 ? 2 : 1;
    for (int index = 0; index < neighbours; ++index) {
      const int other = ring + distance_of(index);
      if (other < 0 || other >= grid.radii) continue;
      const double weight = share * weight_of(index) / grid.spacing;
      table[2 * radii * index + ring] = weight;
      table[2 * radii * index + radii + ring] = weight * grid.radius(other) / grid.radius(ring);
    }
    table[2 * radii * neighbours + ring] = 1 / (grid.radius(ring) * grid.angle_step());
  }
  return table;
}

namespace {

template <int Index>
void march_rows(const DifferenceStage& shared, Range rows) {
  with_simd([&shared, rows]<class Vector>() {
    const DifferenceStage tile = shared;
    constexpr int lanes = lanes_of<Vector>;
    const int radii = tile.grid.radii;
    for (int layer = 0; layer < tile.layers; ++layer) {
      for (int row = rows.begin; row < rows.end; ++row) {
        // To the same ring in the next row of the band, which may be in the next layer.
        const std::ptrdiff_t next =
            row + 1 < rows.end ? radii
                               : tile.grid.plane() - std::ptrdiff_t{rows.size() - 1} * radii;
        // The rows on each side of the band have not been read as a layer beside another.
        const std::ptrdiff_t side =
            row - rows.begin < 2 ? tile.grid.plane() - 2L * radii : 3L * radii;
        const auto ahead = [&](int plane, const double* own, const double* last_layer) {
          const std::ptrdiff_t coming = own - tile.source + next;
          prefetch<Cache::second>(last_layer + next);
          prefetch<Cache::second>(own + side);
          prefetch<Cache::second>(tile.target + coming);
          for (int array = 0; array < Index; ++array)
            prefetch<Cache::second>(tile.earlier[array] + coming);
          const std::ptrdiff_t node = coming - plane * tile.plane_step;
          if (plane < neighbours && tile.planes_beside[plane] != nullptr)
            prefetch<Cache::second>(tile.planes_beside[plane] + node);
          if (plane < flow_parts && plane != stream_function)
            prefetch<Cache::second>(tile.flow + plane * tile.grid.plane() * tile.layers + node);
        };
        // Past the ends of a plane there may be no memory.
        const int end = row == tile.grid.angles - 1 ? radii - 2 : radii;
        for (int ring = 0; ring < radii;) {
          if (ring + lanes <= end && (row > 0 || ring >= 2)) {
            tile.march<Vector, Index, 1>(layer, row, ring, ahead);
            ring += lanes;
          } else {
            tile.march<double, Index, 1>(layer, row, ring++, [](auto...) {});
          }
        }
      }
    }
  });
}

}  // namespace

void apply_differences(Cpu& /*device*/, std::span<const DifferenceStage> tiles) {
  const FlushDenormals flushing;
  const PolarGrid& grid = tiles[0].grid;
  // Five layers of a band of rows stay in the second cache.
  const int bands = divide_up(grid.angles, std::max(4, 24 * 1024 / (grid.radii * tiles[0].planes)));
  for (int band = 0; band < bands; ++band) {
    for (const DifferenceStage& tile : tiles)
      tile.with_index(
          [&]<int Index>() { march_rows<Index>(tile, even_part(grid.angles, bands, band)); });
  }
}

}  // namespace vlasta::inline codelets
