#include <algorithm>

#include "codelets/common/scratch.hpp"
#include "codelets/flux_tube/stage.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int column_grain = lane_block_of<float>;

int least_rings(const TubeGrid& grid) { return grid.has_collisions ? grid.mu_points : 1; }

/// Even panels, whose h takes about `bytes` unless they would have under `least` columns.
int columns_within(const TubeGrid& grid, int all_columns, double bytes, int least) {
  const double rows = static_cast<double>(StagePanel{0, least_rings(grid)}.h_rows(grid));
  const double that_fit = std::max<double>(bytes / rows / bytes_of(grid.precision), least);
  const int panels =
      divide_up(all_columns, static_cast<int>(std::min<double>(that_fit, all_columns)));
  return round_up(divide_up(all_columns, panels), column_grain);
}

}  // namespace

StagePanel StagePanel::for_cpu(const TubeGrid& grid, int all_columns) {
  // It stays in the second cache, unless rows would be too short to stream from memory.
  return {columns_within(grid, all_columns, 1 << 18, 512 / bytes_of(grid.precision)),
          least_rings(grid)};
}

StagePanel StagePanel::for_gpu(const TubeGrid& grid, int all_columns, int all_rings) {
  constexpr double bytes = 1 << 26;
  StagePanel panel{columns_within(grid, all_columns, bytes, column_grain), least_rings(grid)};
  const double that_fit =
      bytes / static_cast<double>(panel.h_rows(grid) * panel.columns * bytes_of(grid.precision));
  panel.rings *= static_cast<int>(
      std::max(std::min<double>(that_fit, divide_up(all_rings, panel.rings)), 1.0));
  return panel;
}

std::size_t StagePanel::scratch_size(const TubeGrid& grid) const {
  return doubles_for((h_rows(grid) + shared_rows(grid) + sum_rows(grid)) * pitch(grid),
                     grid.precision) +
         3 * Scratch::slack;
}

}  // namespace vlasta::inline codelets
