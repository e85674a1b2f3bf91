#include <algorithm>

#include "codelets/common/simd.hpp"
#include "codelets/difference/morinishi.hpp"

namespace vlasta {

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

void apply_differences(Cpu& /*device*/, const DifferenceStage& shared) {
  const FlushDenormals flushing;
  with_simd([&shared]<class Vector>() {
    const DifferenceStage stage = shared;
    constexpr int lanes = lanes_of<Vector>;
    const int radii = stage.grid.radii;
    const int angles = stage.grid.angles;
    const auto ahead = [&](int /*plane*/, const double* own, const double* last_layer) {
      __builtin_prefetch(last_layer + radii, 0, 2);
      __builtin_prefetch(own + 3L * radii, 0, 2);
      __builtin_prefetch(stage.target + (own - stage.source) + radii, 1, 2);
    };
    // Five layers of a band of rows stay in the second cache.
    const int band = std::max(4, 16384 / (radii * stage.planes));
    for (int first = 0; first < angles; first += band) {
      for (int layer = 0; layer < stage.layers; ++layer) {
        for (int row = first; row < std::min(first + band, angles); ++row) {
          // Past the ends of a plane there may be no memory.
          const int end = row == angles - 1 ? radii - 2 : radii;
          for (int ring = 0; ring < radii;) {
            if (ring + lanes <= end && (row > 0 || ring >= 2)) {
              stage.march<Vector, false>(layer, row, ring, ahead);
              ring += lanes;
            } else {
              stage.march<double, true>(layer, row, ring++, ahead);
            }
          }
        }
      }
    }
  });
}

}  // namespace vlasta
